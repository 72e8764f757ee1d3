import { all, on } from './dom.ts';

const RETRY_MS = 2000;

/** Loads again a map that failed, for as long as it is the one that is wanted. */
export function retryMaps(): void {
  const retry = (image: HTMLImageElement): void => {
    const failed = image.src;
    setTimeout(() => image.src === failed && image.setAttribute('src', failed), RETRY_MS);
  };
  on<HTMLImageElement>('error', 'img', retry);
  for (const image of all<HTMLImageElement>('img[src]')) if (image.complete && image.naturalWidth === 0) retry(image);
}
