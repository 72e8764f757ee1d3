import type { Command } from 'commander';

export function register(program: Command): void {
  program
    .command('mcp')
    .description('serve one role of a match as an MCP server on stdio')
    .addHelpText(
      'after',
      '\nAn MCP client starts this command, with the environment of `meerkat drive`: MEERKAT_URL, and\nMEERKAT_TOKEN or MEERKAT_TOKEN_FILE.',
    )
    .action(async () => {
      const { serveSeatOverMcp } = await import('../../drivers/mcp/index.ts');
      await serveSeatOverMcp(process.env);
    });
}
