export function gameManual(): string {
  return `## The game

**Opening.** You start with 2 Settlers, 2 Workers and an Explorer. Found both cities within a few turns, choose research, and explore (\`goto\` may aim at unknown tiles). Then keep building Settlers while there is land: more cities give more of everything. Guard each city with a unit.

**Cities** cannot be adjacent to each other, or founded on a rival's land. A city works its centre and one tile for each citizen, within 2 steps (less the four corners); it places citizens by itself.
- Food: each citizen eats 2. The surplus fills a store (20 at size 1, 10 more for each size) and the city grows; past size 8 it needs an Aqueduct. A deficit starves it.
- Shields build the current item. Changing between unit, building and wonder loses half the stock. A finished unit is built again until you choose something else.
- Settlers cost 40 shields and a citizen, so only a city of size 2 or more can finish them. Each then eats 1 food a turn at its home (2 in Republic).
- Trade becomes gold, luxury and science by your rates. Gold pays for buildings' upkeep and for \`buy\`: about 2 gold a missing shield, more for units, double with no stock, never on a city's founding turn.
- The first 4 citizens are content (fewer once you pass about 10 cities) and the rest unhappy. More unhappy than happy is disorder, which stops all output but food. Cure it with a Temple, luxury, an entertainer, or up to 3 soldiers in the city (not in Republic or Democracy).

**Land** as food/shields/trade: grass 2/0/0, plains 1/1/0, forest 1/2/0, hills 1/0/0, desert and mountains 0/1/0, tundra, swamp and jungle 1/0/0, water 1/0/2. Resources add more, and a river adds 1 trade. Workers and Settlers improve tiles: a road adds 1 trade on grass, plains and desert; irrigation adds 1 food and needs water, a river or irrigation directly N, E, S or W; a mine adds 3 shields on hills. \`irrigate\` turns forest to plains, and \`mine\` turns grass or plains to forest.

**Research.** Each technology costs more the deeper it lies. Changing it midway loses the bulbs gathered. Name a distant one, and the steps to it follow by themselves.

**Government.** Despotism takes 1 from any tile yield above 2, loses much trade to corruption and caps each rate at 60, so leave it early. Monarchy (cap 70) ends the tile penalty. In both, each city supports 3 units free, and further ones for 1 shield each. Republic (cap 80) adds 1 trade to each tile that has any, but every unit costs a shield, soldiers abroad cause unhappiness, and its senate may block a war. A revolution takes 1 to 5 turns.

**Movement.** A step costs 1 move; forest, hills, swamp, jungle and glacier cost 2, mountains 3, a step along a road, or a straight one along a river, 1/3. Any moves left allow one more step. Most land units cannot step between two tiles that are both next to a foreign unit, unless one is a city or they join a friend. Land units cross water on ships.

**Combat** is to the death: attack against defence, round by round, until one has no hit points. The best defender on the tile fights. Defence is x1.5 fortified or in a city, x1.5 on forest, swamp, jungle or river, x2 on hills, x3 on mountains and x3 behind City Walls. Veterans are x1.5. When a defender loses outside a city or fortress, every unit on its tile dies; in a city without walls, a citizen does. Resting heals. To take a city, kill its defenders, then \`attack\` it once more with a land soldier; a city of size 1 is destroyed.

Early units as attack/defence/moves and shields: Warriors 1/1/1 10, Phalanx 1/2/1 20 (Bronze Working), Horsemen 2/1/2 20 (Horseback Riding), Archers 3/2/1 30 (Warrior Code), Legion 4/2/1 40 (Iron Working), Catapult 6/1/1 40 (Mathematics).

**Diplomacy.** First contact means war: either side may attack until both accept a treaty. A ceasefire lapses into war after 16 turns. Peace starts as a 16-turn armistice; when that ends, soldiers still on the other's land are disbanded, and none may enter. Treaties need an embassy, or contact within 20 turns. Chat needs neither, binds nobody and may be a lie.`;
}
