import type { ClientRequest } from 'node:http';

const CONNECT_MS = 4000;

/** A deleted pod's address answers nothing, not even with a refusal, and the kernel would keep trying for minutes. */
export function limitConnecting(request: ClientRequest): void {
  request.once('socket', (socket) => {
    if (!socket.connecting) return;
    const giveUp = (): void => void request.destroy(Object.assign(new Error('no connection'), { code: 'ETIMEDOUT' }));
    const timer = setTimeout(giveUp, CONNECT_MS);
    for (const event of ['connect', 'close']) socket.once(event, () => clearTimeout(timer));
  });
}
