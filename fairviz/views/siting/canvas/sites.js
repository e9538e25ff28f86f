// @ts-nocheck
// Draws the sites: candidates, the complaint map, open sites and the site that a group would rather have.

const SITE_RADIUS = 10;

function diamond(pen, x, y, size) {
  pen.beginPath();
  for (const [dx, dy] of [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
  ])
    pen.lineTo(x + dx * size, y + dy * size);
  pen.closePath();
}

function drawCandidates(pen, scene, camera, theme) {
  const { candidates, heat } = scene.arrays;
  if (!candidates || heat) return;
  const count = candidates.length / 2,
    stride = 2 * Math.ceil(count / MOST_DISCS);
  Object.assign(pen, { strokeStyle: theme.ink, fillStyle: theme.paper, lineWidth: 1.2 });
  pen.globalAlpha = count > 100 ? 0.35 : 0.8;
  for (let i = 0; i < candidates.length; i += stride) {
    diamond(pen, camera.x(candidates[i]), camera.y(candidates[i + 1]), count > 100 ? 3 : 6);
    if (count <= 100) pen.fill();
    pen.stroke();
  }
}

function drawHeat(pen, scene, camera, theme) {
  const { heat } = scene.arrays;
  if (!heat) return;
  const largest = heat.length > 1200 ? 4 : heat.length > 120 ? 8 : 12;
  const disc = (i, colour, rim = 0) => {
    const strength = 0.45 + 0.55 * heat[i + 2];
    Object.assign(pen, { fillStyle: colour, globalAlpha: strength });
    pen.beginPath();
    pen.arc(camera.x(heat[i]), camera.y(heat[i + 1]), largest * strength + rim, 0, 2 * Math.PI);
    pen.fill();
  };
  for (let i = 0, ringed = false; i < heat.length; i += 3) {
    // the shares rise
    if (heat[i + 2] === 1 && !ringed) {
      // rings go down first, so that a crowd of blocking sites has one outline
      for (let j = i; j < heat.length; j += 3) disc(j, theme.ink, 1.6);
      ringed = true;
    }
    disc(i, mixed(scene.colours.muted, scene.colours.harm, heat[i + 2] === 1 ? 1 : 0.8 * heat[i + 2]));
  }
}

// A fixed site is square, and a spare one is hollow and dashed.
function drawSite(pen, scene, theme, site, x, y, selected) {
  const radius = SITE_RADIUS * theme.scale,
    colour = colourOf(scene, site.slot),
    spare = site.kind === "spare";
  const outline = (size) => {
    pen.beginPath();
    if (site.kind === "fixed") pen.roundRect(x - size, y - size, 2 * size, 2 * size, 3);
    else pen.arc(x, y, size, 0, 2 * Math.PI);
  };
  Object.assign(pen, { globalAlpha: 1, fillStyle: theme.paper, strokeStyle: theme.ink, lineWidth: 2 });
  outline(radius + (selected ? 5 : 2));
  pen.fill();
  if (selected) pen.stroke();
  outline(radius);
  pen.fillStyle = colour;
  pen.globalAlpha = spare ? 0.3 : 1;
  pen.fill();
  Object.assign(pen, { globalAlpha: 1, lineWidth: 1.4 });
  pen.setLineDash(spare ? [3, 2.5] : []);
  pen.stroke();
  pen.setLineDash([]);
  pen.font = `700 ${(site.slot < 99 ? 12.5 : 9) * theme.scale}px ${theme.font}`;
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", fillStyle: spare ? theme.ink : "#0c1116" });
  pen.fillText(site.slot + 1, x, y + 0.5);
}

function drawSites(pen, scene, camera, moment, theme, editor) {
  for (const site of moment.sites) {
    let { x, y } = editor.held?.slot === site.slot ? editor.held : site;
    if (site.until === moment.index + 1) {
      // about to be swapped: it travels to the star
      const way = ease(clamp(2 * moment.part - 1, 0, 1));
      x += way * (moment.beat.star.x - x);
      y += way * (moment.beat.star.y - y);
    }
    drawSite(pen, scene, theme, site, camera.x(x), camera.y(y), editor.selected === site.slot);
  }
}

function drawStar(pen, scene, camera, moment, theme) {
  const { star } = moment.beat;
  if (!star) return;
  const x = camera.x(star.x),
    y = camera.y(star.y),
    colour = star.blocks ? scene.colours.harm : theme.ink;
  const crowded = moment.sites.some((site) => Math.hypot(camera.x(site.x) - x, camera.y(site.y) - y) < 17);
  pen.beginPath();
  for (let corner = 0; corner < 10; corner++) {
    const reach = (corner % 2 ? 5 : 12) * theme.scale * (crowded ? 0.6 : 1),
      angle = (corner * Math.PI) / 5;
    pen.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  pen.closePath();
  Object.assign(pen, { globalAlpha: 1, lineJoin: "round", strokeStyle: theme.paper, lineWidth: crowded ? 3 : 4.5 });
  pen.stroke();
  Object.assign(pen, { fillStyle: star.blocks ? colour : theme.paper, strokeStyle: theme.ink, lineWidth: 1.4 });
  pen.fill();
  pen.stroke();
}

// The label takes the place around the star that covers the fewest sites and people.
function labelStar(pen, scene, camera, moment, theme, lens) {
  const { star } = moment.beat;
  if (!star) return;
  const x = camera.x(star.x),
    y = camera.y(star.y),
    colour = star.blocks ? scene.colours.harm : theme.ink;
  if (x < 0 || y < 0 || x > camera.width || y > camera.height) return;
  pen.font = `600 ${13.5 * theme.scale}px ${theme.font}`;
  const width = pen.measureText(star.label).width,
    { xy } = scene.arrays;
  const stride = 2 * Math.ceil(xy.length / 600),
    taken = moment.sites.map((site) => [site.x, site.y, 100]);
  for (let i = 0; i < xy.length; i += stride) taken.push([xy[i], xy[i + 1], 1]);
  const places = [34, 62, 100].flatMap((away) =>
    [
      [1, 0],
      [-1, 0],
      [1, -1],
      [-1, -1],
      [1, 1],
      [-1, 1],
    ].map(([side, down]) => {
      const left = side > 0 ? x + away : x - away - width,
        middle = y + down * away;
      const covers = ([px, py]) =>
        Math.abs(camera.x(px) - left - width / 2) < width / 2 + 12 && Math.abs(camera.y(py) - middle) < 20;
      const outside = left < 4 || left + width > camera.width - 4 || middle < 12 || middle > camera.height - 12;
      const under =
        lens &&
        left < lens.left + LENS_SIZE + 6 &&
        left + width > lens.left &&
        Math.abs(middle - lens.top - LENS_SIZE / 2) < LENS_SIZE / 2 + 12;
      const cost = taken
        .filter(covers)
        .reduce((sum, each) => sum + each[2], away / 10 + 1e4 * Boolean(outside || under));
      return { left, middle, cost, side, down, tip: x + side * (away - 4) };
    }),
  );
  const best = places.reduce((one, other) => (other.cost < one.cost ? other : one));
  Object.assign(pen, { strokeStyle: theme.ink, lineWidth: 1 });
  pen.stroke(new Path2D(`M${x + best.side * 8} ${y + best.down * 8}L${best.tip} ${best.middle}`));
  drawLabel(pen, theme, star.label, Math.max(best.left, 4), best.middle, { size: 13.5, weight: 600, colour });
}
