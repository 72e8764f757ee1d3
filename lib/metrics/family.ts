export type Labels = Record<string, string | number>;
export type Sample = readonly [labels: Labels, value: number | boolean];

/** One metric as it stands at a scrape. Nothing is kept between scrapes, so no label outlives what it names. */
export interface Family {
  type: 'gauge' | 'counter';
  name: string;
  help: string;
  samples: readonly Sample[];
}

export function gauge(name: string, help: string, samples: readonly Sample[]): Family {
  return { type: 'gauge', name, help, samples };
}

export function counter(name: string, help: string, samples: readonly Sample[]): Family {
  return { type: 'counter', name, help, samples };
}
