import type { Part } from '../planning/plan.ts';
import type { Service } from '../registry.ts';

export type Casting = Part & { service: Service };

/** The idle services of one round of decisions. Each is given out once. */
export class ServicePool {
  private readonly idle: Map<string, Service[]>;

  constructor(idle: readonly Service[]) {
    this.idle = Map.groupBy(idle, ({ player }) => player.name);
  }

  take(player: string, fits: (service: Service) => boolean = () => true): Service | undefined {
    const services = this.idle.get(player) ?? [];
    const index = services.findIndex(fits);
    return index < 0 ? undefined : services.splice(index, 1)[0];
  }

  /** The players with fewer idle services than parts. */
  shortOf(parts: readonly Part[]): string[] {
    return [...Map.groupBy(parts, ({ player }) => player)]
      .filter(([player, { length }]) => length > (this.idle.get(player)?.length ?? 0))
      .map(([player]) => player);
  }

  /** Call it only when nothing is short. */
  cast(parts: readonly Part[]): Casting[] {
    return parts.flatMap((part) => {
      const service = this.take(part.player);
      return service ? [{ ...part, service }] : [];
    });
  }
}
