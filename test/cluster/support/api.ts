// The REST API through its Service, as a harness outside the pods uses it.
import { playWithPolicy } from '../../../drivers/drive.ts';
import { SeatClient } from '../../../seat/client.ts';
import { kube, kubectl, NAMESPACE } from './cluster.ts';

/** `meerkat ARGS…` in a pod of the API, which has the keys and the data volume. */
export const inApiPod = (...args) => kubectl('exec', 'deploy/meerkat-api', '--', 'meerkat', ...args);

export async function connectApi(token = undefined) {
  const { spec } = await kube.get('Service', { namespace: NAMESPACE, name: 'meerkat-api' });
  const url = `http://${spec.clusterIP}`;
  token ??= await inApiPod('token', '--name', 'tester');

  async function call(method, path, { bearer = undefined, body = undefined, headers = {} } = {}) {
    const response = await fetch(url + path, {
      method,
      headers: { ...(bearer && { authorization: `Bearer ${bearer}` }), ...headers },
      body: body && JSON.stringify(body),
    });
    const type = response.headers.get('content-type');
    return { status: response.status, type, body: await (type?.includes('json') ? response.json() : response.text()) };
  }

  const seat = (seatToken) => new SeatClient({ url, token: seatToken });
  return {
    token,
    call,
    seat,
    harness: (method, path, body = undefined, headers = {}) => call(method, path, { bearer: token, body, headers }),
    play: (seatToken, policy) => playWithPolicy(seat(seatToken), policy),
  };
}
