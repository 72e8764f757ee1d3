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

const reply = faultyStandIn(faults === 'all' ? Object.keys(FAULTS) : faults.split(','));
const { url } = await startProviders({ host, port: Number(port), key, reply, record: false });
console.log(url);
