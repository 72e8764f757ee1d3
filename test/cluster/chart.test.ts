// Values that the shared installation does not use. The API server checks what they render.
import { expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { VERSION } from '../../lib/package.ts';
import { driverPod } from '../../operator/objects/driver-pod.ts';
import { renderJob } from '../../operator/objects/render-job.ts';
import { tenantNamespace } from '../../operator/objects/tenant-namespace.ts';
import { apply, helm, kube, NAMESPACE } from './support/cluster.ts';

const template = (values) =>
  helm(
    ...['template', 'meerkat', 'charts/meerkat'],
    ...Object.entries({ image: 'x:1', ...values }).flatMap(([key, value]) => [
      '--set-json',
      `${key}=${JSON.stringify(value)}`,
    ]),
  );

async function render(values) {
  const objects = parseAllDocuments(await template(values)).flatMap((document) => document.toJS() ?? []);
  const find = (kind, name) => objects.find((object) => object.kind === kind && object.metadata.name === name);
  const { data } = find('ConfigMap', 'meerkat');
  const config = JSON.parse(data['cluster.json']);
  const volumeUsers = [
    find('Deployment', 'meerkat-api'),
    find('Deployment', 'meerkat-operator'),
    renderJob(config, 'id'),
  ];
  const templates = volumeUsers.map(({ spec }) => spec.template);
  return { objects, find, data, config, templates, pods: templates.map(({ spec }) => spec) };
}

test("the chart has the package's version, and renders the same every time, with no Secret", async () => {
  expect(parse(await helm('show', 'chart', 'charts/meerkat'))).toMatchObject({ version: VERSION, appVersion: VERSION });
  expect(await template({})).toBe(await template({}));
  expect((await render({})).objects.map(({ kind }) => kind)).not.toContain('Secret');
});

test.for([
  [{ image: '' }, 'set image to'],
  [{ maxLiveMatchs: 3 }, 'maxLiveMatchs'],
  [{ storage: { accessMode: 'RWX' } }, 'ReadWriteMany'],
  [{ ingress: { enabled: true } }, 'set ingress.host'],
  [{ auth: { portal: { header: 'x-user' } } }, 'an unsigned header is never trusted'],
])('%j is refused', async ([values, message]) => {
  await expect(template(values)).rejects.toThrow(message);
});

test('a ReadWriteOnce volume draws its users to one node, and a ReadWriteMany one does not', async () => {
  for (const { affinity } of (await render({})).pods) {
    expect(affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution).toEqual([
      {
        topologyKey: 'kubernetes.io/hostname',
        labelSelector: { matchLabels: { 'meerkat.bench/volume-user': 'true' } },
      },
    ]);
  }
  const shared = await render({ storage: { accessMode: 'ReadWriteMany' } });
  expect(shared.pods.map(({ affinity }) => affinity)).toEqual([undefined, undefined, undefined]);
});

test('every option together renders objects that the API server accepts', async () => {
  const placement = { nodeSelector: { pool: 'games' }, tolerations: [{ key: 'games', operator: 'Exists' }] };
  const extras = { podLabels: { team: 'evals' }, podAnnotations: { note: 'n' }, env: [{ name: 'TZ', value: 'UTC' }] };
  const { objects, find, data, config, pods, templates } = await render({
    imagePullSecrets: ['registry'],
    ttlSecondsAfterFinished: 0,
    scenarios: [{ id: 'long', name: 'Long: "arena"', turns: 300, mapSize: 4 }],
    storage: { existingClaim: 'mine' },
    auth: { harnessKeys: 'a\nb', revocationsUrl: 'https://example.com/r', portal: { header: 'x-user', keys: 'k' } },
    ingress: { enabled: true, host: 'meerkat.example.com', className: 'nginx', tlsSecret: 'tls' },
    redis: { urlSecret: 'my-redis' },
    api: { ...placement, ...extras, serviceAnnotations: { balancer: 'internal' } },
    operator: { ...placement, ...extras },
    renderer: { ...placement, ...extras },
    drivers: { ...extras, namespaceLabels: { team: 'evals', 'pod-security.kubernetes.io/enforce': 'privileged' } },
  });
  expect(config).toMatchObject({ publicUrl: 'https://meerkat.example.com', ttlSecondsAfterFinished: 0 });
  expect(parse(data['scenarios.yaml'])).toMatchObject({ name: 'Long: "arena"', turns: 300 });
  expect([find('Deployment', 'meerkat-redis'), find('PersistentVolumeClaim', 'meerkat-data')]).toEqual([
    undefined,
    undefined,
  ]);
  for (const pod of pods) {
    expect(pod).toMatchObject({ nodeSelector: placement.nodeSelector, imagePullSecrets: [{ name: 'registry' }] });
    expect(pod.tolerations).toMatchObject([...placement.tolerations, ...Array(2).fill({ tolerationSeconds: 60 })]);
    expect(pod.volumes).toContainEqual({ name: 'data', persistentVolumeClaim: { claimName: 'mine' } });
  }
  for (const { metadata, spec } of [...templates, driverPod(config, {}, 'x:1', { image: 'mine:1' })]) {
    expect(metadata).toMatchObject({ labels: extras.podLabels, annotations: extras.podAnnotations });
    expect(spec.containers[0].env).toContainEqual(extras.env[0]);
  }
  expect(find('Service', 'meerkat-api').metadata.annotations).toEqual({ balancer: 'internal' });
  expect(tenantNamespace(config, 'n', {}).metadata.labels).toMatchObject({
    team: 'evals',
    'pod-security.kubernetes.io/enforce': 'restricted',
  });
  const renamed = objects
    .filter(({ kind }) => ['Deployment', 'Ingress', 'ConfigMap'].includes(kind))
    .map((object) => ({ ...object, metadata: { ...object.metadata, name: `${object.metadata.name}-trial` } }));
  expect(await apply(renamed, '--dry-run=server')).toContain('ingress.networking.k8s.io/meerkat-trial created');
});

// This cluster does not enforce NetworkPolicy, so the policies are only read back.
test('each of the installed servers has a policy that opens what a default-deny one would close', async () => {
  const policy = async (name) => (await kube.get('NetworkPolicy', { namespace: NAMESPACE, name })).spec;
  for (const { metadata, spec } of (await kube.list('Deployment', { namespace: NAMESPACE })).items) {
    const { podSelector, ingress, egress } = await policy(metadata.name);
    expect(spec.template.metadata.labels).toMatchObject(podSelector.matchLabels);
    expect(ingress[0].ports[0].port).toBe(spec.template.spec.containers[0].ports[0].containerPort);
    expect(egress).toEqual(metadata.name === 'meerkat-redis' ? undefined : [{}]);
  }
});
