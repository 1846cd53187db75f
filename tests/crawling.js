// What the crawl measures on a page. Each check returns its faults, as sentences.
(() => {
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true });
  const shown = (selector) => [...document.querySelectorAll(selector)].filter(isShown);
  const named = (element) => `<${element.localName}${element.id ? `#${element.id}` : ""}> ${(element.ariaLabel ?? element.textContent).trim().slice(0, 40)}`;

  /** All that a reader meets: text, lists of choices, hints in fields, and tips. Not what a field holds. */
  function texts() {
    const pieces = [document.title];
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const holder = walker.currentNode.parentElement;
      if (!holder.matches("textarea") && isShown(holder.closest("select") ?? holder)) pieces.push(walker.currentNode.data);
    }
    for (const element of shown("[placeholder], [title], [aria-label]")) {
      pieces.push(...["placeholder", "title", "aria-label"].map((name) => element.getAttribute(name) ?? ""));
    }
    return [...new Set(pieces.map((piece) => piece.trim()))];
  }

  /** Only a wide table may scroll sideways, in a box of its own, and never on paper. */
  function overflows(isOnPaper) {
    const width = document.documentElement.clientWidth;
    const isInABox = (element) => !isOnPaper && element.closest(".scroll");
    const scrolls = (element) => /auto|scroll/.test(getComputedStyle(element).overflowX) && element.scrollWidth > element.clientWidth + 1;
    const sticksOut = (element) => {
      const { left, right } = element.getBoundingClientRect();
      return right > left && (left < -1 || right > width + 1);
    };
    const faulty = shown("body *").filter((element) => !isInABox(element) && !element.matches("textarea") && (scrolls(element) || sticksOut(element)));
    return faulty.filter((element) => !faulty.includes(element.parentElement)).map(named);
  }

  /** A control is covered if, once it is scrolled to as Tab would, a click on its middle misses it. */
  function covered(within, most) {
    const controls = shown(`${within} :is(a[href], button, input, select, textarea, summary)`);
    const stride = Math.ceil(controls.length / most);
    return controls.filter((_, position) => position % stride === 0).reverse().flatMap((control) => {
      control.scrollIntoView({ block: "nearest", inline: "nearest" });
      const [{ x, y, width, height }] = [...control.getClientRects()].sort((one, other) => other.width - one.width);
      const hit = document.elementFromPoint(x + width / 2, y + height / 2);
      const isReached = control.contains(hit) || [...(control.labels ?? [])].some((label) => label.contains(hit));
      return isReached ? [] : [`${named(control)}, by ${hit ? named(hit) : "the window's edge"}`];
    });
  }

  /** Opens every fold but the menus, and those that hold code for whoever asks for it. */
  function unfold() {
    for (const fold of document.querySelectorAll("details:not(.menu, .code)")) fold.open = true;
  }

  /** Takes out most of each long list of choices, which axe-core would spend seconds on. */
  function prune() {
    for (const choice of document.querySelectorAll(":is(option, optgroup, [role=option]):nth-child(n+4)")) choice.remove();
  }

  const links = () => [...document.querySelectorAll("a[href]")].map((link) => link.href);
  const isIdle = () => !document.querySelector("[aria-busy=true], main[inert]");

  window.crawl = { texts, overflows, covered, unfold, prune, links, isIdle };
})();
