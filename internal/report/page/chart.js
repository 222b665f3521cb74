
// The chart pane. It holds only the shapes near the view, so a long run stays quick.
const chart = {
  drawing: null,
  // The rows whose shapes are in the document.
  from: 0,
  to: 0,
  onPick: null,

  // The markup of a drawing is Whorl's own, with the model's text escaped.
  show(drawing) {
    Object.assign(this, {drawing, from: 0, to: -1});
    for (const [id, height] of [["heads", drawing.headHeight], ["chart", (drawing.steps.length + 1) * drawing.rowHeight]]) {
      byId(id).setAttribute("width", drawing.width);
      byId(id).setAttribute("height", height);
    }
    byId("heads").innerHTML = drawing.head;
  },

  paint() {
    if (!this.drawing) return;
    const {scrollTop, clientHeight} = byId("scroller"), {rowHeight, shapes} = this.drawing, spare = 40;
    const top = scrollTop / rowHeight - 1, bottom = (scrollTop + clientHeight) / rowHeight + 1;
    if (top >= this.from && bottom <= this.to) return;
    [this.from, this.to] = [top - spare, bottom + spare];
    byId("shapes").innerHTML = shapes.filter(({first, last}) => last >= this.from && first <= this.to).map(({markup}) => markup).join("");
  },

  // Marks the rows of the step at an index, or the place between rows where it falls.
  point(index, isLast) {
    const {steps, rowHeight, headHeight} = this.drawing, pane = byId("scroller");
    const after = steps.findLastIndex(step => step >= 0 && step <= index) + 1;
    const first = index >= 0 && steps[after - 1] === index ? steps.indexOf(index) : after;
    const top = first * rowHeight + 2, height = Math.max((after - first) * rowHeight, 4);
    byId("cursor").setAttribute("y", top);
    byId("cursor").setAttribute("height", height);
    const room = pane.clientHeight - headHeight, margin = Math.min(3 * rowHeight, room / 3);
    const bottom = isLast ? Math.min(steps.length * rowHeight, top + room / 2) : top + rowHeight;
    pane.scrollTop = Math.min(Math.max(pane.scrollTop, bottom + margin - room), top - margin);
    const {lanes, laneX} = this.drawing, x = laneX[lanes[first]], side = 80;
    if (x !== undefined) pane.scrollLeft = Math.min(Math.max(pane.scrollLeft, x + side - pane.clientWidth), x - 2 * side);
    this.paint();
  },
};

byId("scroller").onscroll = () => chart.paint();
addEventListener("resize", () => chart.paint());
byId("chart").onclick = ({clientY}) => {
  const step = chart.drawing.steps[Math.floor((clientY - byId("chart").getBoundingClientRect().top) / chart.drawing.rowHeight)];
  if (step >= 0) chart.onPick(step);
};
