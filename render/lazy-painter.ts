import type { Painter } from '../match/painter.ts';

/** Loaded on first use: the canvas is a native library that most servers and matches never need. */
export const paint: Painter = async (view, options) => (await import('./picture.ts')).paintPng(view, options);
