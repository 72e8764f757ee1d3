/** What every page shares: `.card`, `.scroll` around a wide table, `.num`, `.dim`, `.tag` and its kinds. */
export const STYLE = `
:root { color-scheme: dark; --night: #0b1018; --panel: #111926; --line: #263246; --dim: #9aa8bc; --text: #f1f4f8; --link: #8cc8ff; --warn: #ffc078 }
* { box-sizing: border-box }
[hidden] { display: none !important }
body { margin: 0; background: var(--night); color: var(--text); font: 15px/1.5 system-ui, sans-serif }
main, .site { max-width: 1440px; margin: 0 auto; padding: 0 clamp(12px, 3vw, 32px) }
main { padding-bottom: 48px }
.site { display: flex; gap: 28px; align-items: baseline; padding-block: 14px }
.site b { font-size: 19px; letter-spacing: .02em }
nav { display: flex; gap: 20px }
a { color: var(--link); text-underline-offset: 3px }
.site a { color: var(--dim); text-decoration: none }
.site a:hover { color: var(--text) }
h1 { font-size: clamp(21px, 3vw, 28px); line-height: 1.25; margin: 6px 0 4px; overflow-wrap: anywhere }
h2 { font-size: 13px; letter-spacing: .08em; text-transform: uppercase; color: var(--dim); margin: 0 0 10px }
p { margin: 4px 0 }
code, pre { font: 13px/1.5 ui-monospace, monospace }
pre { white-space: pre-wrap; overflow-wrap: anywhere; margin: 4px 0 }
summary { cursor: pointer }
button, input, select { font: inherit; color: inherit }
button, select, input:not([type=range]) { background: #1a2536; border: 1px solid var(--line); border-radius: 7px; padding: 5px 12px }
button { cursor: pointer }
button:hover, button[aria-pressed=true] { border-color: var(--link) }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px }
.card { background: var(--panel); border: 1px solid var(--line); border-radius: 12px; padding: 16px; margin-top: 16px; min-width: 0 }
.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse }
th, td { padding: 7px 10px; text-align: left }
th { color: var(--dim); font-size: 13px; font-weight: 500; white-space: nowrap }
td { border-top: 1px solid var(--line) }
.num { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
.dim { color: var(--dim) }
.emblem { width: 15px; height: 15px; vertical-align: -2px; flex: none }
bdi { overflow-wrap: anywhere }
.tag { display: inline-block; padding: 0 8px; border: 1px solid #3b4a63; border-radius: 10px; font-size: 12px; font-weight: 400; color: var(--dim); vertical-align: middle }
.tag.warn { color: var(--warn); border-color: currentColor }
.tag.live { color: #8ce99a; border-color: currentColor }
`;
