import type { Timeline } from '../match/timeline.ts';
import { drawChart } from './chart.ts';
import { all, on, one, withTurn } from './dom.ts';

// A match's page: one slider drives the videos or maps, the chart and the links to each seat's turn.

const videos = (): HTMLVideoElement[] => all<HTMLVideoElement>('video');
const slider = (): HTMLInputElement | null => one<HTMLInputElement>('#turn');
const rate = (): number => Number(slider()?.dataset.rate);

let timeline: Timeline | undefined;
let frame = 0;
let metric = 'score';
let isPlaying = false;

const last = (): number => (timeline?.dates.length ?? 1) - 1;
const frameOf = (turn: number): number => turn - (timeline?.firstTurn ?? 1);

function show(wanted: number): void {
  const input = slider();
  if (!timeline || !input) return;
  frame = Math.max(0, Math.min(last(), wanted));
  const turn = timeline.firstTurn + frame;
  input.value = String(turn);
  input.ariaValueText = timeline.dates[frame] ?? '';
  one('#date')?.replaceChildren(input.ariaValueText);
  drawChart(timeline, metric, frame);
  for (const link of all<HTMLAnchorElement>('a[data-turn-link]'))
    link.href = withTurn(link.dataset.turnLink, Math.min(turn, Number(link.dataset.last)));
  // A map that is still loading catches up when it has loaded.
  for (const image of all<HTMLImageElement>('img[data-map]')) {
    const source = withTurn(image.dataset.map, turn);
    if (image.complete && image.getAttribute('src') !== source) image.src = source;
  }
}

/** To the middle of the frame, where rounding cannot pick its neighbour. */
function cue(video: HTMLVideoElement): void {
  isPlaying = false;
  video.pause();
  video.currentTime = (frame + 0.5) / rate();
}

/** The turn goes into the address, so that reload and Back return to it. The latest needs no mention. */
function jump(wanted: number): void {
  show(wanted);
  videos().forEach(cue);
  history.replaceState(null, '', frame === last() ? location.pathname : `#turn=${slider()?.value}`);
}

function keepInStep(): void {
  const [world, ...others] = videos();
  if (!world || world.paused) return;
  const playing = Math.floor(world.currentTime * rate());
  if (playing !== frame) show(playing);
  for (const video of others) {
    if (!video.seeking && Math.abs(video.currentTime - world.currentTime) > 1 / rate())
      video.currentTime = world.currentTime;
  }
  requestAnimationFrame(keepInStep);
}

function play(): void {
  if (frame === last()) jump(0);
  // A pause that comes before playing has begun rejects the promise, and is no fault.
  for (const video of videos()) video.play().catch(() => {});
}

/** Goes to the turn that the address names. Without one, it stays with the latest as a live match moves on. */
function followAddress(): void {
  const json = one('[data-timeline]')?.dataset.timeline;
  timeline = json ? JSON.parse(json) : undefined;
  const turn = Number(/^#turn=(\d+)$/.exec(location.hash)?.[1]);
  show(turn ? frameOf(turn) : last());
  videos().forEach(cue);
}

export function replay(): void {
  followAddress();
  document.addEventListener('updated', followAddress);
  for (const event of ['pageshow', 'hashchange']) addEventListener(event, followAddress);
  on<HTMLInputElement>('input', '#turn', (input) => jump(frameOf(input.valueAsNumber)));
  for (const event of ['load', 'error'] as const) on(event, 'img[data-map]', () => show(frame));

  on('click', '#play', () => (videos()[0]?.paused ? play() : jump(frame)));
  on('play', '.world video', () => {
    isPlaying = true;
    one('#play')?.replaceChildren('Pause');
    keepInStep();
  });
  on('pause', '.world video', () => one('#play')?.replaceChildren('Play'));
  // Seeking to the last frame ends a video too.
  on('ended', '.world video', () => isPlaying && jump(last()));
  on('dblclick', 'video', (video) =>
    document.fullscreenElement ? document.exitFullscreen() : video.requestFullscreen(),
  );

  on('click', '[data-metric]', (button) => {
    metric = button.dataset.metric ?? metric;
    show(frame);
  });
  on<HTMLElement, 'click'>('click', '.plot', (plot, { clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    jump(Math.round(((clientX - left) / width) * last()));
  });
  on('click', '[data-turn]', (moment) => {
    jump(frameOf(Number(moment.dataset.turn)));
    one('.world')?.scrollIntoView({ block: 'nearest' });
  });
}
