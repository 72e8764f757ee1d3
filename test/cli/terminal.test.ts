import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { standingsText } from '../../cli/play/report.ts';
import { commandLine, table } from '../../cli/terminal.ts';
import { blankScoreboard } from '../../match/scoreboard.ts';

test('wide characters take two columns of a table', () => {
  expect(
    table(
      ['name', 'score'],
      [
        ['模型', 1],
        ['abcde', 22],
      ],
    ).split('\n'),
  ).toEqual(['name   score', '模型       1', 'abcde     22']);
});

test('one turn is not "1 turns"', () => {
  expect(standingsText(blankScoreboard({ id: 'm', scenario: 's', turns: 1 }))).toContain('s, 1 turn\n');
});

test('a printed command gives a shell the same words', () => {
  const words = ['a b', "it's", '$(id)', '', 'plain/x,y'];
  expect(String(execFileSync('sh', ['-c', commandLine('printf', '%s|', ...words)]))).toBe(`${words.join('|')}|`);
});
