// The CPU time that the model driver spends on one step, with a mid-game empire. The match and the provider are other
// processes, so none of their work is counted.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { playWithPolicy } from '../../drivers/drive.ts';
import { playWithModel } from '../../drivers/model/index.ts';
import { packagePath } from '../../lib/package.ts';
import { SeatClient, SeatOver } from '../../seat/client.ts';
import { modelProfile } from '../models/profiles.ts';
import { providerEnv } from '../support/providers/index.ts';
import { meerkat, startServer } from '../support/server.ts';

const SCRIPTED_TURNS = 60;
const TURNS_EACH = 15;
const VARIANTS = {
  'Responses format': modelProfile({}, { provider: 'openai' }),
  'Chat Completions format': modelProfile(),
  'Anthropic format': modelProfile({}, { provider: 'anthropic' }),
  'Google format': modelProfile({}, { provider: 'google' }),
  'with 2,000 streamed tokens of reasoning': modelProfile({}, { name: 'thinking-1' }),
  'with a marked picture': modelProfile({ locations: 'set-of-marks' }),
};

/** A seat that its player takes to be over once it reaches `lastTurn`. */
class SeatUntil extends SeatClient {
  lastTurn = SCRIPTED_TURNS;

  override async observe(query) {
    const observation = await super.observe(query);
    if (observation.turn > this.lastTurn) throw new SeatOver(409, 'the next player takes over');
    return observation;
  }
}

export default async function benchmark() {
  const server = await startServer({ render: false });
  const children = new AbortController();
  const { signal } = children;
  const provider = spawn(process.execPath, [packagePath('test/support/providers/serve.ts'), '--port', '0']);
  try {
    const [providerUrl] = await once(createInterface(provider.stdout), 'line');
    const { seats } = await server.create({
      scenario: 'arena',
      seed: 11,
      turns: 200,
      challengers: ['model', ...Array(5).fill('idle')],
    });
    const [{ token }, ...others] = seats;
    for (const other of others) {
      meerkat(['drive', '--policy', 'idle'], { env: { MEERKAT_URL: server.url, MEERKAT_TOKEN: other.token }, signal });
    }
    const seat = new SeatUntil({ url: server.url, token });
    await playWithPolicy(seat, 'scripted');

    const results = [];
    for (const [name, profile] of Object.entries(VARIANTS)) {
      const play = async (turns) => {
        seat.lastTurn += turns;
        await playWithModel(seat, profile, providerEnv(providerUrl));
        return (await seat.role()).usage.calls;
      };
      // The first turn loads the provider's SDK, which a match does once.
      const callsBefore = await play(1);
      const before = process.cpuUsage();
      const calls = (await play(TURNS_EACH - 1)) - callsBefore;
      const { user, system } = process.cpuUsage(before);
      results.push({
        name: `model driver, one step, ${name}`,
        value: (user + system) / 1000 / calls,
        unit: 'ms',
        target: { atMost: 20 },
      });
    }
    return results;
  } finally {
    children.abort();
    provider.kill();
    await server.stop();
  }
}
