export const MATCH_STYLE = `
ol, ul { list-style: none; margin: 0; padding: 0 }
figure { margin: 0 }
h3 { font-size: 15px; margin: 0 0 4px }
.small { font-size: 13px; margin-top: 10px }
.notice { color: var(--warn); overflow-wrap: anywhere }
.pending { display: flex; flex-wrap: wrap; gap: 6px; margin-top: 8px; min-height: 34px }
.pending li { background: var(--panel); border: 1px solid var(--line); border-radius: 8px; padding: 4px 12px }
.sign-in { display: flex; flex-wrap: wrap; gap: 8px; margin-top: 10px }
.sign-in input { flex: 1; min-width: 0; max-width: 420px }
.who { min-width: 190px }
.who .tag { margin-right: 4px }

.transport { position: sticky; top: 0; z-index: 2; display: flex; gap: 14px; align-items: center; padding: 10px 0; margin-bottom: -12px; background: var(--night) }
#play { width: 76px; background: var(--link); color: var(--night); font-weight: 600 }
#turn { flex: 1; min-width: 0; height: 32px; accent-color: var(--link) }
#date { min-width: 9.2em }
.stage { display: grid; grid-template-columns: minmax(0, 1fr) 350px; column-gap: 16px }
.world { display: grid; place-items: center; aspect-ratio: 16 / 9; padding: 0; overflow: hidden; scroll-margin-top: 60px }
video, img { display: block; width: 100% }
video { cursor: pointer }
#moments { display: flex; flex-direction: column; contain: size; padding-inline: 8px }
#moments h2, #moments summary, #moments p { padding-inline: 8px }
.feed { overflow-y: auto; scrollbar-width: thin }
#chat .feed { max-height: 420px }
.entry { display: flex; gap: 8px; align-items: baseline; width: 100%; padding: 4px 8px; border: 0; background: none; text-align: left; font-size: 14px; line-height: 1.35 }
button.entry:hover { background: #1a2536 }
.entry > .num { flex: none; min-width: 1.8em }
.entry .emblem { position: relative; top: 2px; vertical-align: baseline }
.entry p { margin: 2px 0 4px; white-space: pre-wrap; overflow-wrap: anywhere; overflow: hidden }
.victory { font-weight: 700 }

.results { display: grid; grid-template-columns: minmax(0, 5fr) minmax(0, 7fr); column-gap: 16px }
.metrics { display: flex; flex-wrap: wrap; gap: 6px; align-items: center }
.metrics h2 { margin: 0 auto 0 0 }
.metrics button { padding: 2px 9px; font-size: 13px }
.metrics [aria-pressed=true] { font-weight: 700 }
.plot { position: relative; height: 190px; margin: 22px 10px 0 40px; cursor: crosshair }
[data-plot] svg { position: absolute; width: 100%; height: 100%; overflow: visible }
[data-plot] path { fill: none; stroke-width: 2; stroke-linejoin: round; vector-effect: non-scaling-stroke }
.rule { position: absolute; width: 100%; border-top: 1px solid var(--line) }
.rule::before { content: attr(data-label); position: absolute; right: calc(100% + 8px); top: -10px; font-size: 12px; color: var(--dim) }
.cursor { position: absolute; left: 100%; height: 100%; border-left: 1px solid var(--dim) }
.cursor svg { position: absolute; margin: -7px -8px; stroke: var(--night); stroke-width: 2 }
.ticks { display: flex; justify-content: space-between; margin: 6px 10px 8px 40px }
.legend { display: grid; grid-template-columns: repeat(auto-fill, minmax(210px, 1fr)); gap: 0 20px; font-size: 14px }
.legend li { display: flex; gap: 8px }
.legend .seat { flex: 1; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }

.views, .seats { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); gap: 12px }
.views video, .views img { aspect-ratio: 944 / 688; border: 1px solid var(--line); border-radius: 8px }
.seats { gap: 18px 24px }
dl { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 1px 12px; margin: 0; font-size: 13px }
dt { color: var(--dim) }
dd { margin: 0; overflow-wrap: anywhere }

@media (max-width: 1100px) {
  .stage, .results { grid-template-columns: minmax(0, 1fr) }
  #moments { contain: none; max-height: 80vh }
}
@media (max-width: 760px) {
  .views { grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 6px }
  .seats { grid-template-columns: minmax(0, 1fr) }
  #standings :is(th, td) { padding-inline: 4px; font-size: 13px }
  #standings :is(th, td):nth-child(n + 4):nth-child(-n + 7) { display: none }
  .who { min-width: 0 }
  .metrics h2 { width: 100% }
  .transport { gap: 8px; font-size: 13px }
  .card:not(.world, #moments) { padding: 12px }
}
`;
