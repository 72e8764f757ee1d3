/** What the chart hands to the page's script: a date for each frame, and each metric's values by seat and frame. */
export interface Timeline {
  firstTurn: number;
  dates: string[];
  metrics: Record<string, { top: number; series: number[][] }>;
}

/** Runs in the browser, from its source text, so it refers to nothing outside itself. One slider drives the rest. */
export function replay(): void {
  const all = <Found extends Element = HTMLElement>(selector: string): Found[] => [
    ...document.querySelectorAll<Found>(selector),
  ];
  const readTimeline = (): Timeline => JSON.parse(all('.plot')[0]?.dataset.timeline ?? '');
  const [slider] = all<HTMLInputElement>('#turn');
  if (!slider) return;
  const videos = all<HTMLVideoElement>('video');
  const [world] = videos;
  const rate = Number(slider.dataset.rate);
  let timeline = readTimeline();
  let frame = timeline.dates.length - 1;
  let metric = 'score';

  const last = (): number => timeline.dates.length - 1;
  const frameOf = (video: HTMLVideoElement): number => Math.min(last(), Math.floor(video.currentTime * rate));

  function drawChart(): void {
    const { top = 1, series = [] } = timeline.metrics[metric] ?? {};
    const reading = (seat: number): number => series[seat]?.[frame] ?? 0;
    for (const plot of all('[data-plot]')) plot.hidden = plot.dataset.plot !== metric;
    for (const button of all('[data-metric]')) button.ariaPressed = String(button.dataset.metric === metric);
    for (const cursor of all('.cursor')) cursor.style.left = `${(100 * frame) / Math.max(1, last())}%`;
    for (const [seat, mark] of all('.cursor svg').entries()) mark.style.bottom = `${(100 * reading(seat)) / top}%`;
    for (const [seat, value] of all('.legend b').entries()) value.textContent = String(reading(seat));
  }

  /** A picture that is still loading catches up when it has loaded. */
  function drawStills(): void {
    for (const image of all<HTMLImageElement>('img[data-still]')) {
      const source = `${image.dataset.still}turn=${timeline.firstTurn + frame}`;
      if (image.complete && image.getAttribute('src') !== source) image.src = source;
    }
  }

  const show = (wanted: number): void => {
    frame = Math.max(0, Math.min(last(), wanted));
    slider.max = String(timeline.firstTurn + last());
    slider.value = String(timeline.firstTurn + frame);
    slider.ariaValueText = timeline.dates[frame] ?? '';
    for (const date of all('#date')) date.textContent = slider.ariaValueText;
    drawChart();
    drawStills();
  };

  /** To the middle of the frame, where rounding cannot pick its neighbour. */
  function cue(video: HTMLVideoElement): void {
    video.currentTime = (frame + 0.5) / rate;
  }

  function jump(wanted: number): void {
    show(wanted);
    for (const video of videos) {
      video.pause();
      cue(video);
    }
  }

  function keepInStep(): void {
    if (!world || world.paused) return;
    if (frameOf(world) !== frame) show(frameOf(world));
    for (const video of videos) {
      if (!video.seeking && Math.abs(video.currentTime - world.currentTime) > 1 / rate)
        video.currentTime = world.currentTime;
    }
    requestAnimationFrame(keepInStep);
  }

  function play(): void {
    if (frame === last()) jump(0);
    // A pause that comes before playing has begun rejects the promise, and is no fault.
    for (const video of videos) video.play().catch(() => {});
  }

  function label(words: string): void {
    for (const button of all('#play')) button.textContent = words;
  }

  world?.addEventListener('play', () => {
    label('Pause');
    keepInStep();
  });
  world?.addEventListener('pause', () => label('Play'));
  world?.addEventListener('ended', () => jump(last()));
  slider.addEventListener('input', () => jump(slider.valueAsNumber - timeline.firstTurn));
  for (const video of videos)
    video.addEventListener('dblclick', () =>
      document.fullscreenElement ? document.exitFullscreen() : video.requestFullscreen(),
    );
  for (const image of all('img[data-still]')) image.addEventListener('load', drawStills);

  document.addEventListener('click', ({ target, clientX }) => {
    const clicked = (selector: string): HTMLElement | null => (target as Element).closest<HTMLElement>(selector);
    const [moment, choice, plot] = [
      clicked('[data-turn]'),
      clicked('[data-metric]'),
      clicked('.plot')?.getBoundingClientRect(),
    ];
    if (clicked('#play, video')) {
      if (world?.paused) play();
      else jump(frame);
    }
    if (plot) jump(Math.round(((clientX - plot.left) / plot.width) * last()));
    if (moment) {
      jump(Number(moment.dataset.turn) - timeline.firstTurn);
      all('.world')[0]?.scrollIntoView({ block: 'nearest' });
    }
    metric = choice?.dataset.metric ?? metric;
    drawChart();
  });

  // Someone who is watching the latest turn of a live match moves on with it.
  document.addEventListener('refreshed', () => {
    const following = frame === last();
    timeline = readTimeline();
    show(following ? last() : frame);
  });

  jump(frame);
}
