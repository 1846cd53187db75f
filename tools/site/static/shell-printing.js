// A browser prints only as much of a frame as fits one page. So the shell prints a copy of what is in it.

const printed = document.getElementById("printed");

addEventListener("beforeprint", () => {
  const inner = document.querySelector("iframe").contentDocument;
  const styles = new CSSStyleSheet({ media: "print" });
  styles.replaceSync([...inner.styleSheets].flatMap((sheet) => [...sheet.cssRules]).map((rule) => rule.cssText).join("\n"));
  document.adoptedStyleSheets = [styles];
  printed.replaceChildren(...document.importNode(inner.body, true).children);
});

addEventListener("afterprint", () => {
  document.adoptedStyleSheets = [];
  printed.replaceChildren();
});
