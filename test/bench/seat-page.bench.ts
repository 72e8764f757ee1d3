// The pages of a 120-turn arena with 50 MB of transcripts, in Chromium.
import { randomBytes } from 'node:crypto';
import { POLICIES } from '../../drivers/policies/index.ts';
import { SeatClient } from '../../seat/client.ts';
import { startBrowser } from '../support/browser.ts';
import { startServer } from '../support/server.ts';
import { median, timed } from './measure.ts';

const TURNS = 120;
const BYTES_A_TURN = 50e6 / TURNS;

/** Words that compress no better than a model's. */
const words = (bytes) =>
  randomBytes(bytes / 2.3)
    .toString('hex')
    .replace(/.{7}/g, '$& ');

/** Plays as `scripted`, and reports a long thought on each turn. All of the 50 MB are in this one seat. */
async function playVerbosely(client) {
  for (let seen = await client.observe(); !seen.done && seen.alive; seen = await client.observe({ wait: 60 })) {
    if (!seen.turnOpen) continue;
    const { turn } = seen;
    await client.report({ transcript: [{ turn, kind: 'prompt', text: await client.text('observe') }] });
    for (let step = 0; step < 4; step++) {
      await client.report({ transcript: [{ turn, kind: 'answer', text: '', reasoning: words(BYTES_A_TURN / 4) }] });
    }
    await client.move({ turn, actions: [...POLICIES.scripted(seen, 0), { type: 'end_turn' }] });
  }
}

export default async function () {
  const [server, browser] = await Promise.all([startServer({ render: false }), startBrowser()]);
  try {
    const { match, seats } = await server.create({
      scenario: 'arena',
      seed: 21,
      challengers: ['verbose'],
      turnMode: 'sealed',
    });
    await playVerbosely(new SeatClient({ url: server.url, token: seats[0].token }));
    await server.untilDone(match);

    const page = await browser.open(server.url);
    const opening = async (path) => (await timed(() => page.goto(`${server.url}/match/${match}${path}`))).ms;
    const first = await opening('/seat/0/turn/90');
    const steps = [];
    for (let turn = 91; turn <= 110; turn++) {
      const step = () =>
        new Promise((resolve) => {
          const began = performance.now();
          const drawn = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
          document.addEventListener('updated', () => document.querySelector('.fogged img').decode().then(drawn), {
            once: true,
          });
          document.querySelector('#next').click();
        });
      steps.push(await page.evaluate(step));
    }
    return [
      { name: "opening a seat's turn, with nothing cached", value: first, unit: 'ms', target: { atMost: 1000 } },
      { name: 'changing turn until it is drawn, median', value: median(steps), unit: 'ms', target: { atMost: 100 } },
      { name: "opening the match's page", value: await opening(''), unit: 'ms', target: { atMost: 1000 } },
      { name: 'opening the search of all 50 MB', value: await opening('/seat/0'), unit: 'ms' },
    ];
  } finally {
    await Promise.all([server.stop(), browser.close()]);
  }
}
