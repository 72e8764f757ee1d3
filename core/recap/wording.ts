export const yearText = (year: number): string => (year < 0 ? `${-year} BC` : `AD ${year}`);

export const counted = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;
