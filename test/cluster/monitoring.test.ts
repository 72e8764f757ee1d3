import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { apply, helm, kubectl, resource, run, statusOf } from './support/cluster.ts';

async function monitoringObjects(...flags) {
  const rendered = await helm('template', 'meerkat', 'charts/meerkat', '--set=image=x:1', ...flags);
  const objects = parseAllDocuments(rendered).map((document) => document.toJS());
  return objects.filter((object) => object?.apiVersion === 'monitoring.coreos.com/v1');
}

const WITH_CRDS = '--api-versions=monitoring.coreos.com/v1';

test("the chart serves the plain file's rules wherever prometheus-operator is, with the labels asked for", async () => {
  expect(await monitoringObjects()).toEqual([]);
  expect(await monitoringObjects(WITH_CRDS, '--set=monitoring.enabled=false')).toEqual([]);
  expect(await monitoringObjects('--set=monitoring.enabled=true')).toHaveLength(2);

  const labels = '--set=monitoring.labels.release=stack,monitoring.alertLabels.team=evals';
  const [monitor, rule] = await monitoringObjects(WITH_CRDS, labels);
  for (const { metadata } of [monitor, rule]) expect(metadata.labels.release).toBe('stack');
  const plain = parse(await readFile('charts/meerkat/alerts.yaml', 'utf8'));
  for (const each of plain.groups.flatMap(({ rules }) => rules)) each.labels.team = 'evals';
  expect(rule.spec).toEqual(plain);
});

/** Scrapes the pods that the PodMonitor selects, and gives each component's metrics. */
async function scrape({ selector, podMetricsEndpoints: [{ port }] }) {
  const terms = [
    ...Object.entries(selector.matchLabels).map((term) => term.join('=')),
    ...selector.matchExpressions.map(({ key, values }) => `${key} in (${values})`),
  ];
  const { items } = JSON.parse(await kubectl('get', 'pods', '-o=json', `--selector=${terms}`));
  const scraped = { api: [], operator: [], match: [] };
  for (const { metadata, spec, status } of items.filter((pod) => pod.status.podIP)) {
    const { containerPort } = spec.containers.flatMap(({ ports = [] }) => ports).find(({ name }) => name === port);
    // Other tests' matches come and go.
    const answer = await fetch(`http://${status.podIP}:${containerPort}/metrics`, { signal: AbortSignal.timeout(5000) })
      .then((response) => response.text())
      .catch(() => '');
    scraped[metadata.labels['app.kubernetes.io/component']].push(answer);
  }
  return Object.fromEntries(Object.entries(scraped).map(([component, texts]) => [component, texts.join('')]));
}

test('the PodMonitor reaches a barrier, the API and the operator, and a match takes its labels with it', async () => {
  const [{ spec: monitor }] = await monitoringObjects(WITH_CRDS);
  const seats = [{ challenger: 'absent', driver: { image: 'localhost/absent:1' } }];
  await apply(resource('Match', 'watched', { scenario: 'arena-short', render: false, seats }));
  await expect.poll(() => statusOf('watched')).toMatchObject({ phase: 'Running', paused: true });
  const { id } = await statusOf('watched');
  await expect
    .poll(() => scrape(monitor), { interval: 1000 })
    .toEqual({
      match: expect.stringContaining(`meerkat_seat_remaining_seconds{match="${id}",seat="0",challenger="absent"}`),
      api: expect.stringContaining('meerkat_volume_free_bytes'),
      operator: expect.stringContaining(
        `meerkat_match_not_ready{match="${id}",name="watched",reason="ImageUnavailable"} 1`,
      ),
    });

  const { operator } = await scrape(monitor);
  expect(operator).toContain('meerkat_operator_leader 1');
  await run('promtool', ['check', 'metrics'], operator);

  await kubectl('delete', 'match', 'watched');
  await expect.poll(async () => JSON.stringify(await scrape(monitor)), { interval: 1000 }).not.toContain(id);
});
