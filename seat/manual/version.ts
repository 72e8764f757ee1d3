/** Rises whenever what a seat is told, shown or allowed changes: results compare only within one version. */
export const INTERFACE_VERSION = 2;
