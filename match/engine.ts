/** Scores do not compare across engine versions, so meerkat accepts this series alone. */
export const ENGINE_SERIES = '3.0';

/** The optional capabilities change packet layouts; the packet table assumes all of them. */
export const CAPABILITIES = '+Freeciv-3.0-network year32 plrculture32 pingfix researchclr cityculture32';
