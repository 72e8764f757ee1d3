import type { Refusal } from '../lib/refusal.ts';
import type { Page } from './layout.tsx';

export function refusalPage({ status, message }: Refusal): Page {
  const title = status === 404 ? 'Not found' : 'Refused';
  const body = (
    <section class="card">
      <h1>{title}</h1>
      <p>{message}</p>
      <p>
        <a href="/">All matches</a>
      </p>
    </section>
  );
  return { title, body };
}
