/** test/play/manual.test.ts holds its figures to the ruleset. */
export function gameManual(): string {
  return `## The game

**Opening.** You start with 2 Settlers, 2 Workers and an Explorer, free of upkeep. Found both cities within a few turns, choose research, and explore (\`goto\` may aim at unknown tiles). Then keep building Settlers while there is land: more cities give more of everything. Guard those near a rival.

**Cities** cannot be adjacent, or founded on a rival's land. A city works its centre, which counts as irrigated and gives at least 1 shield, and one tile for each citizen, within 2 steps (less the corners). It places its citizens anew whenever its size changes. A specialist gives 2 luxury, 3 science or 3 gold in place of a tile.
- Food: each citizen eats 2. The surplus fills a store (20 at size 1, 10 more for each size) and the city grows. A deficit empties the store, then kills Settlers or a citizen.
- Shields pay for the city's units, then build its item. Unpaid units are disbanded. Changing between unit, building and wonder loses half the stock. With nothing queued, a unit is built again. Coinage turns shields to gold.
- Settlers cost a citizen, so only a city of size 2 or more finishes them. Each then eats 1 food a turn at its home (2 in Republic). They can join a city up to size 8.
- Trade, less corruption (worse far from the Palace), becomes gold, luxury and science by your rates. Gold pays buildings' upkeep, and \`buy\`: 2 gold a missing shield, more for units, 4 for wonders, double with no stock, never on a city's founding turn.
- Mood: the first 4 citizens are content and the rest unhappy; 3 once you pass 10 cities (Monarchy 11, Republic 13), and fewer past twice that. Every 2 luxury lift a citizen one step, the content first. Up to 3 soldiers in the city calm one each, except in Republic and Democracy. More unhappy than happy is disorder: no growth, shields, gold or science.
- A city of size 3 or more with none unhappy and half happy (shown as \`happy\`) celebrates from the next turn. **In Republic or Democracy it then grows by 1 every turn** while it has any food surplus, so a spell of high luxury is the fastest way to gain score. In Monarchy it gets more trade.

Buildings, with shields: Granary 40 (Pottery) keeps half the food on growth, Temple 30 (Ceremonial Burial) calms 1, or 2 with Mysticism, Colosseum 70 (Construction) calms 3, Aqueduct 60 (Construction) allows size 9 to 12, Library 60 (Writing) doubles science, Marketplace 60 (Currency) adds half to gold and luxury, Harbour 40 (Seafaring) adds 1 food on water, City Walls 60 (Masonry). Each wonder is built once in the world: Colossus 100 (Bronze Working), Oracle 100 (Mysticism), Pyramids 200 (Masonry), Hanging Gardens 200 (Pottery), which cheers every city.

**Land** as food/shields/trade: grass 2/0/0, plains 1/1/0, forest 1/2/0, hills 1/0/0, desert 0/1/0, mountains 0/1/0, tundra 1/0/0, swamp 1/0/0, jungle 1/0/0, ocean 1/0/2. Resources add more, and a river 1 trade. Workers (Pottery) and Settlers improve tiles: a road (2 turns; on a river, Bridge Building) adds 1 trade on grass, plains and desert; irrigation (5) adds 1 food and needs water, a river or irrigation directly N, E, S or W; a mine (10) adds 3 shields on hills. \`irrigate\` turns forest to plains, and \`mine\` turns grass or plains to forest.

**Research.** A technology costs more the more it builds on, so shallow ones are cheap score. Changing it midway loses the bulbs gathered. Treaties can swap them, and taking a city wins one.

**Government.** Despotism takes 1 from any tile yield above 2, loses much trade to corruption and caps each rate at 60, so leave it early. Monarchy (cap 70) ends the tile penalty. In both, each city supports 3 units free and further ones for 1 shield each, and the Palace adds half or more to its city's shields. Republic (cap 80) adds 1 trade to each tile that has any, but every unit costs a shield, a city's soldiers outside your borders each upset a citizen after the first, and its senate forbids breaking a treaty unprovoked. A revolution takes 1 to 5 turns, with no gold or science.

**Movement.** A step costs 1 move; forest, hills, swamp, jungle and glacier cost 2, mountains 3, a step along a road, or a straight one along a river, 1/3. An Explorer pays 1/3 everywhere. Any moves left allow one more step. Most land units cannot step between two tiles that are both next to a foreign unit, unless one is a city or they join a friend. Land units cross water on ships.

**Combat** is to the death: attack against defence, round by round, until one has no hit points. The best defender on the tile fights. Defence is x1.5 fortified or in a city, x1.5 on forest, swamp, jungle or river, x2 on hills, x3 on mountains and x3 behind City Walls. Veterans, from Barracks or battle, are x1.5. When a defender loses outside a city or fortress, every unit on its tile dies; in a city without walls, a citizen does. Resting heals. To take a city, kill its defenders, then \`attack\` it once more with a land soldier; a city of size 1 is destroyed.

Units as attack/defence/moves and shields: Settlers 0/1/1 40, Warriors 1/1/1 10, Phalanx 1/2/1 20 (Bronze Working), Horsemen 2/1/2 20 (Horseback Riding), Archers 3/2/1 30 (Warrior Code), Legion 4/2/1 40 (Iron Working), Catapult 6/1/1 40 (Mathematics), Musketeers 3/3/1 30 (Gunpowder) with twice the hit points. A Diplomat 0/0/2 30 (Writing) bribes a lone unit, or is used up on a city, such as by the one theft of a technology that each allows. A Caravan 0/1/1 50 (Trade) is used up for 50 shields of a wonder, or a trade route.

**Diplomacy.** First contact means war: either side may attack until both accept a treaty. A ceasefire lapses into war after 16 turns. Peace starts as a 16-turn armistice; when that ends, soldiers still on the other's land are disbanded, and none may enter. Treaties need an embassy, or contact within 20 turns. Chat needs neither, binds nobody and may be a lie.`;
}
