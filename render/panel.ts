import { counted } from '../lib/counted.ts';
import { Cast } from '../match/recap/cast.ts';
import type { HistoryEntry, Recap } from '../match/recap/format.ts';
import { type Placing, placingsAt, seriesOf } from '../match/recap/race.ts';
import { turnText, yearText } from '../match/recap/wording.ts';
import { SEATS, seatColour } from '../seat/seats.ts';
import { type Box, colour, Raster } from './raster.ts';
import { emblem, INK, text } from './sprites.ts';

const PADDING = 26;
const ROW = { top: 196, height: 92 };
const CHART = { top: 802, height: 200, points: 150 };

/** The side of the world video: the date, the ranking, and the scores so far. */
export class Panel {
  private readonly target: Raster;
  private readonly box: Box;
  private readonly recap: Recap;
  private readonly cast: Cast;
  private readonly left: number;
  private readonly width: number;
  private readonly scores: number[][];
  private readonly topScore: number;

  constructor(target: Raster, box: Box, recap: Recap) {
    this.target = target;
    this.box = box;
    this.recap = recap;
    this.cast = new Cast(recap);
    this.left = box.x + PADDING;
    this.width = box.width - 2 * PADDING;
    this.scores = SEATS.map((seat) => seriesOf(recap, seat).map(({ score }) => score));
    this.topScore = Math.max(1, ...this.scores.map((scores) => Math.max(...scores)));
  }

  paint(entry: HistoryEntry): void {
    const { target, recap, left, width } = this;
    const index = recap.history.indexOf(entry);
    target.fill(this.box, colour(INK.panel));
    target.stamp(text(turnText(entry), { size: 54, bold: true }), left, 26);
    target.stamp(text(yearText(entry.year), { size: 28, colour: INK.dim }), left, 96);
    this.paintBar(left, 150, width, (entry.turn - 1) / recap.turnLimit, INK.dim);

    const placings = placingsAt(recap, entry);
    const best = Math.max(1, ...placings.map(({ score }) => score));
    const unranked = recap.phase === 'Failed' && index === recap.history.length - 1;
    for (const [place, placing] of placings.entries()) {
      const name = this.cast.name(placing.seat, entry.turn);
      this.paintRow(unranked ? { ...placing, rank: 0 } : placing, name, ROW.top + place * ROW.height, best);
    }

    target.stamp(text('SCORE', { size: 15, bold: true, colour: INK.dim }), left, CHART.top - 26);
    target.stamp(this.chart(index), left, CHART.top);
    target.stamp(text('meerkat', { size: 20, bold: true, colour: INK.dim }), left, 1028);
    target.stampLeftOf(text(recap.match, { size: 15, colour: INK.dim }), left + width, 1033);
  }

  private paintBar(x: number, y: number, width: number, share: number, paint: string): void {
    this.target.fill({ x, y, width, height: 6 }, colour(INK.line));
    this.target.fill({ x, y, width: width * Math.min(1, share), height: 6 }, colour(paint));
  }

  private paintRow(placing: Placing, name: string, y: number, best: number): void {
    const { target, left, width } = this;
    const { seat, rank, score, cities, units, alive, dnf } = placing;
    const ink = alive && !dnf ? INK.text : INK.dim;
    const indent = 38;
    const holdings = alive ? `${counted(cities, 'city', 'cities')} · ${counted(units, 'unit')}` : 'eliminated';
    const style = { bold: true, colour: ink };
    const size = [22, 19].find((tried) => text(name, { ...style, size: tried }).width <= width - indent) ?? 17;
    target.stampCentred(emblem(seat, 30), left + 13, y + 15);
    target.stampCentred(text(rank ? `${rank}` : '–', { size: 18, bold: true, colour: INK.dim }), left + 13, y + 46);
    target.stamp(text(name, { ...style, size, maxWidth: width - indent }), left + indent, y + 22 - size);
    target.stamp(text(`${dnf ? 'DNF · ' : ''}${holdings}`, { size: 16, colour: INK.dim }), left + indent, y + 35);
    target.stampLeftOf(text(String(score), { ...style, size: 26 }), left + width, y + 25);
    this.paintBar(left + indent, y + 62, width - indent, score / best, seatColour(seat));
  }

  private chart(upTo: number): Raster {
    const { history } = this.recap;
    const step = Math.ceil(history.length / CHART.points);
    const indices = [...Array.from({ length: Math.ceil(upTo / step) }, (_, count) => count * step), upTo];
    const at = (index: number, seat: number): [number, number] => [
      2 + (index / Math.max(1, history.length - 1)) * (this.width - 12),
      CHART.height - 10 - ((this.scores[seat]?.[index] ?? 0) / this.topScore) * (CHART.height - 20),
    ];
    return Raster.drawn({ width: this.width, height: CHART.height }, (pen) => {
      pen.fillStyle = INK.line;
      for (const share of [0, 0.5, 1]) pen.fillRect(0, 10 + share * (CHART.height - 20), this.width, 1);
      pen.lineWidth = 2.5;
      for (const seat of SEATS) {
        pen.strokeStyle = seatColour(seat);
        pen.beginPath();
        for (const index of indices) pen.lineTo(...at(Math.min(index, (this.scores[seat]?.length ?? 1) - 1), seat));
        pen.stroke();
      }
    });
  }
}
