import type { Timeline } from '../match/timeline.ts';
import { all } from './dom.ts';

/** Shows one metric, and each seat's values in one frame. A seat whose line has ended keeps its last. */
export function drawChart({ metrics, parts, dates }: Timeline, metric: string, frame: number): void {
  const { top = 1, series = [] } = metrics[metric] ?? {};
  const upTo = <Value>(values: Value[] = []): Value | undefined => values[Math.min(frame, values.length - 1)];
  for (const plot of all('[data-plot]')) plot.hidden = plot.dataset.plot !== metric;
  for (const button of all('[data-metric]')) button.ariaPressed = String(button.dataset.metric === metric);
  for (const cursor of all('.cursor')) cursor.style.left = `${(100 * frame) / Math.max(1, dates.length - 1)}%`;
  for (const [seat, mark] of all('.cursor svg').entries()) {
    const value = series[seat]?.[frame];
    Object.assign(mark.style, {
      bottom: `${(100 * (value ?? 0)) / top}%`,
      visibility: value === undefined ? 'hidden' : '',
    });
  }
  const best = Math.max(1, ...(metrics.score?.series.map((scores) => upTo(scores) ?? 0) ?? []));
  for (const [seat, line] of all('.legend li').entries()) {
    all('b', line)[0]?.replaceChildren(String(upTo(series[seat]) ?? 0));
    for (const [index, bar] of all('.parts span', line).entries()) {
      const points = upTo(parts[seat])?.[index] ?? 0;
      bar.style.width = `${(100 * Math.max(0, points)) / best}%`;
      bar.textContent = points > 0.05 * best ? String(points) : '';
      bar.title = `${points} from ${bar.className}`;
    }
  }
}
