import { measureOnCluster } from './cluster.bench.ts';

export default () => measureOnCluster('scale.ts');
