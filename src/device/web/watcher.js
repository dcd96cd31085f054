// Runs in each frame before the app does. It tells when the page is at rest, and keeps the app in one tab.
(() => {
  const key = Symbol.for('epiweave');
  const now = Date.now.bind(Date);
  let watch;
  try { watch = top[key]; } catch { /* The top frame is of another origin. */ }
  watch ??= { changes: 0, stirred: now(), timers: new Map(), roots: new Set() };
  Object.defineProperty(window, key, { value: watch });

  const stir = () => { watch.stirred = now(); };
  const change = () => { watch.changes++; stir(); };
  const observer = new MutationObserver(change);
  const observe = root => {
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    watch.roots.add(new WeakRef(root));
    return root;
  };
  observe(document);
  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) { return observe(attachShadow.call(this, options)); };
  for (const type of ['input', 'change', 'hashchange']) addEventListener(type, change, true);
  for (const type of ['scroll', 'wheel', 'mouseup', 'keyup']) addEventListener(type, stir, { capture: true, passive: true });

  // A short timer is part of the answer to an input. One that timers keep setting is a poll.
  const [set, clear] = [setTimeout, clearTimeout];
  const timers = new Map();
  let generation = 0;
  window.setTimeout = function (work, delay, ...rest) {
    if (typeof work !== 'function') return set(work, delay, ...rest);
    const own = generation + 1;
    const id = set(function () {
      watch.timers.delete(timers.get(id));
      timers.delete(id);
      generation = own;
      try { work.apply(this, rest); } finally { set(() => { generation = 0; }); }
    }, delay);
    if (own <= 3 && !(delay > LONGEST_TIMER)) {
      timers.set(id, {});
      watch.timers.set(timers.get(id), now() + (+delay || 0));
    }
    return id;
  };
  window.clearTimeout = id => { watch.timers.delete(timers.get(id)); timers.delete(id); clear(id); };

  watch.poll ??= () => {
    for (const reference of watch.roots) {
      const root = reference.deref();
      if (!root) watch.roots.delete(reference);
      for (const animation of root?.getAnimations() ?? []) {
        if (animation.playState !== 'running') continue;
        try { animation.finish(); stir(); } catch { /* It has no end. */ }
      }
    }
    for (const [timer, due] of watch.timers) if (now() - due > 2000) watch.timers.delete(timer);
    const busy = watch.timers.size > 0 || document.readyState !== 'complete';
    let cookies = '';
    try { cookies = document.cookie; } catch { /* An error page has none. */ }
    return { quiet: now() - watch.stirred, busy, changes: watch.changes, since: performance.timeOrigin, cookies };
  };

  // A snapshot carries every inline script, which in a single-file app is megabytes. They step out for that moment.
  const spared = [];
  watch.spare ??= () => {
    const texts = [...document.scripts].map(script => script.firstChild).filter(text => text?.length > 50000);
    spared.push(...texts.map(text => [text, text.data]));
    for (const text of texts) text.data = '';
    observer.takeRecords();
  };
  watch.restore ??= () => {
    for (const [text, data] of spared.splice(0)) text.data = data;
    observer.takeRecords();
  };

  const inThisTab = element => {
    const target = element?.target || document.querySelector('base[target]')?.target;
    if (element && typeof target === 'string' && target && !/^_(self|top|parent)$/.test(target) && !frames[target]) {
      element.target = '_top';
    }
  };
  addEventListener('click', event => inThisTab(event.composedPath().find(it => it.localName === 'a')), true);
  addEventListener('submit', event => inThisTab(event.target), true);
  // The caller may go on to use the window, so it gets one that nobody sees.
  window.open = address => {
    if (address && address !== 'about:blank') top.location.href = new URL(address, document.baseURI);
    const frame = document.createElement('iframe');
    frame.style.display = 'none';
    return document.documentElement.appendChild(frame).contentWindow;
  };
  window.print = () => {};
})();
