import type { PlannedRole } from '../planning/plan.ts';
import type { Service } from '../registry.ts';

export type FilledRole = PlannedRole & { service: Service };

type Fits = (service: Service) => boolean;

/** The idle services of one round of decisions. Each is given out once. */
export class ServicePool {
  private readonly idle: Map<string, Service[]>;

  constructor(idle: readonly Service[]) {
    this.idle = Map.groupBy(idle, ({ player }) => player.name);
  }

  take(player: string, fits: Fits): Service | undefined {
    const services = this.idle.get(player) ?? [];
    const index = services.findIndex(fits);
    return index < 0 ? undefined : services.splice(index, 1)[0];
  }

  /** The players with fewer idle services than roles. */
  shortOf(roles: readonly PlannedRole[], fits: Fits): string[] {
    return [...Map.groupBy(roles, ({ player }) => player)]
      .filter(([player, { length }]) => length > (this.idle.get(player)?.filter(fits).length ?? 0))
      .map(([player]) => player);
  }

  /** Call it only when nothing is short. */
  fill(roles: readonly PlannedRole[], fits: Fits): FilledRole[] {
    return roles.flatMap((role) => {
      const service = this.take(role.player, fits);
      return service ? [{ ...role, service }] : [];
    });
  }
}
