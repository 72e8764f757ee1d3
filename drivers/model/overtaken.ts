import { Refusal } from '../../core/refusal.ts';

/** The game moved on between reading and answering; the next read shows where to. */
export function unlessOvertaken(error: unknown): void {
  if (!(error instanceof Refusal && error.status === 412)) throw error;
}
