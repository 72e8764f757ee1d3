// node serve.ts [--host H] [--port N] [--key KEY] [--faults all|rateLimit,hang,…]
import { parseArgs } from 'node:util';
import { FAULTS, faultyStandIn, KEY, startProviders } from './index.ts';

const { host, port, key, faults } = parseArgs({
  options: {
    host: { type: 'string', default: '127.0.0.1' },
    port: { type: 'string', default: '8000' },
    key: { type: 'string', default: KEY },
    faults: { type: 'string', default: '' },
  },
}).values;

const answer = faultyStandIn(faults === 'all' ? Object.keys(FAULTS) : faults.split(','));
/** A model whose name holds "thinking" streams 2,000 pieces of reasoning before each answer. */
const reply = (request) => ({
  ...answer(request),
  ...(request.model.includes('thinking') && { reasoning: 'Hmm '.repeat(2000) }),
});
const { url } = await startProviders({ host, port: Number(port), key, reply, record: false });
console.log(url);
