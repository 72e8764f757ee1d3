/** What the chart hands to the browser. A seat's values end at its hand-off to the engine. */
export interface Timeline {
  firstTurn: number;
  /** One for each frame. */
  dates: string[];
  /** By metric, the values by seat and frame, and the value at the top of the plot. */
  metrics: Record<string, { top: number; series: number[][] }>;
  /** By seat and frame, the points from each part of the score. */
  parts: number[][][];
}
