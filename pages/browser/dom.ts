export const all = <Found extends Element = HTMLElement>(selector: string, within: ParentNode = document): Found[] => [
  ...within.querySelectorAll<Found>(selector),
];

export const one = <Found extends Element = HTMLElement>(selector: string): Found | null =>
  document.querySelector<Found>(selector);

/** Listens for the elements that match now or later, since updates add and replace them. */
export function on<Found extends Element = HTMLElement, Name extends keyof DocumentEventMap = keyof DocumentEventMap>(
  name: Name,
  selector: string,
  listener: (element: Found, event: DocumentEventMap[Name]) => void,
): void {
  const dispatch = (event: DocumentEventMap[Name]): void => {
    const element = event.target instanceof Element && event.target.closest<Found>(selector);
    if (element) listener(element, event);
  };
  // Events of videos and pictures do not bubble.
  document.addEventListener(name, dispatch, { capture: true });
}

/** Completes an address that was written for any turn. */
export const withTurn = (address: string | undefined, turn: number | string): string =>
  address?.replace('TURN', `${turn}`) ?? '';
