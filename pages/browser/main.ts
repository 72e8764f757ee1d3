import { filterLists } from './filter.ts';
import { retryMaps } from './maps.ts';
import { replay } from './replay.ts';
import { keepUpToDate } from './update.ts';

// The one script of every page. Each part does nothing on a page that lacks its elements.

keepUpToDate();
retryMaps();
filterLists();
replay();
