import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { counter, type Family, gauge } from './family.ts';

/** The library's default metrics sample the event loop a hundred times a second, which an idle barrier must not. */
function processFamilies(): Family[] {
  const { user, system } = process.cpuUsage();
  return [
    counter('process_cpu_seconds_total', 'User and system CPU time.', [[{}, (user + system) / 1e6]]),
    gauge('process_resident_memory_bytes', 'Resident memory.', [[{}, process.memoryUsage.rss()]]),
    gauge('process_start_time_seconds', 'When the process started.', [[{}, performance.timeOrigin / 1000]]),
  ];
}

/** The only user of prom-client. */
export class Exporter {
  readonly contentType = Registry.PROMETHEUS_CONTENT_TYPE;
  private readonly requests = new Counter({
    name: 'meerkat_http_requests_total',
    help: 'Requests answered.',
    labelNames: ['route', 'status'],
    registers: [],
  });
  private readonly durations = new Histogram({
    name: 'meerkat_http_request_duration_seconds',
    help: 'Time to answer the requests that did not ask to wait.',
    labelNames: ['route'],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10],
    registers: [],
  });

  countRequest(route: string, status: number, seconds: number | undefined): void {
    this.requests.inc({ route, status });
    if (seconds !== undefined) this.durations.observe({ route }, seconds);
  }

  expose(families: readonly Family[]): Promise<string> {
    const registry = new Registry();
    registry.registerMetric(this.requests);
    registry.registerMetric(this.durations);
    for (const { type, name, help, samples } of [...families, ...processFamilies()]) {
      const settings = { name, help, labelNames: Object.keys(samples[0]?.[0] ?? {}), registers: [registry] };
      // With no label names the library would show one sample of zero.
      if (samples.length === 0) continue;
      const metric = type === 'gauge' ? new Gauge(settings) : new Counter(settings);
      for (const [labels, value] of samples) metric.inc(labels, Number(value));
    }
    return registry.metrics();
  }
}
