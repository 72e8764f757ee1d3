const COLOURS: Record<string, string> = {
  'Deep Ocean': '#153350',
  Ocean: '#1d4a6d',
  Lake: '#2f6f94',
  Glacier: '#d5e1e8',
  Tundra: '#a6b0a2',
  Desert: '#d9c48f',
  Plains: '#b3b372',
  Grassland: '#84a662',
  Forest: '#628f57',
  Jungle: '#4c8a5c',
  Swamp: '#66897a',
  Hills: '#9ba069',
  Mountains: '#8f8c78',
};

/** The same in the videos and on the pages. */
export const terrainColour = (name: string | undefined): string => COLOURS[name ?? ''] ?? '#2b2f36';
