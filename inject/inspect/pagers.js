/* exported describePager, findNextControls, virtualBox, nearestControl, totalNear */
/* global ancestorsOf, isShown, outerOf, selectorFor, textOf, totalIn */

// What leads from a list's page to its next.

/**
 * @typedef {object} NextControl
 * @property {Element} element
 * @property {number} rank The higher, the surer.
 * @property {string} [text] What it is known by, if not by its attributes.
 * @property {boolean} [more] It adds to the list.
 * @property {boolean} [numbered] It is the link to page 2.
 */

const nextWords = /^[^\p{L}\d]*(next(?: page)?|older(?: posts| entries)?|下一?[页頁]|[后後]一?[页頁]|次のページ|次へ|다음|weiter|nächste(?: seite)?|suivante?|siguiente|próxim[ao])[^\p{L}\d]*$/iu;
const moreWords = /^[^\p{L}\d]*((?:load|loading|show|see|view|get|fetch)(?: \d+)? (?:more|older|next)|more(?=(?: \w+)?\P{L}*$)|(?:点击)?(?:继续)?(?:加载|查看|显示|展开|获取)更多|继续加载|[載顯]..?更多|更多$|もっと見る|さらに表示|더\s?보기|mehr (?:laden|anzeigen)|(?:voir|afficher|charger) plus|(?:ver|cargar|mostrar|carregar) m[aá]i?s)/iu;
const pagerPattern = /pagin|pager|paging|laypage|page-?(bar|nav|list|numbers?|links?)|\bpages\b/i;
const otherUsePattern = /carousel|swiper|slick|slider|calendar|picker|tabs?[-_]|steps?\b|wizard|gallery/i;

/** @param {Element} element */
const marksOf = (element) => ['class', 'id', 'aria-label', 'title', 'rel', 'data-testid', 'data-page', 'data-dt-idx', 'part'].map((name) => element.getAttribute(name) ?? '').join(' ');

/** @param {Element} element */
const isInPager = (element) => ancestorsOf(element).slice(0, 5).some((around) => pagerPattern.test(`${around.localName} ${marksOf(around)}`));

/** @param {Element} element */
function isClickable(element) {
  if (element.matches('a, button, [role=button], [role=link], [onclick], input[type=submit], input[type=button]')) return true;
  const parent = outerOf(element), pointsAt = (/** @type {Element} */ at) => getComputedStyle(at).cursor === 'pointer';
  return (pointsAt(element) && !(parent && pointsAt(parent))) || (/next|more/i.test(marksOf(element)) && textOf(element).length < 30);
}

/**
 * @param {any} element
 * @returns {Omit<NextControl, 'element'> | undefined}
 */
function judgeControl(element) {
  const text = textOf(element) || element.value || '', inPager = isInPager(element), bonus = inPager ? 1 : 0;
  const marks = [element, element.parentElement?.children.length === 1 ? element.parentElement : element].map(marksOf).join(' ');
  if (text.length > 40 || /jump|quick|last|prev|末页|尾页|next \d|向后/i.test(marks.replace(/last-child/g, ''))) return undefined;
  if (!inPager && ancestorsOf(element).slice(0, 3).some((around) => otherUsePattern.test(marksOf(around)))) return undefined;
  const word = text.match(nextWords)?.[1] ?? text.match(moreWords)?.[1];
  if (word) return moreWords.test(text) ? { rank: /^(more|更多)/i.test(word) ? 2 : 5, text: word.replace(/ \d.*/, ''), more: true } : { rank: 6 + bonus, text: word };
  if (/load[-_ ]?more/i.test(marks)) return { rank: 5, more: true };
  if (/\p{L}{2}/u.test(text) && !/^(chevron|keyboard_arrow|navigate|arrow)_/.test(text)) return element.matches('[rel~=next]') ? { rank: 4 } : undefined;
  if (text === '2') return { rank: 1, numbered: true };
  if (/next|下一[页頁]/i.test(marks) && !/\d/.test(text)) return { rank: 4 + bonus };
  if (/^[›>→❯▶]$/.test(text)) return { rank: 3 + bonus, text };
  if (/^(»|>>)$/.test(text)) return { rank: 2 + bonus, text };
  const icons = [text, ...[...element.querySelectorAll('*')].map((icon) => `${marksOf(icon)} ${icon.getAttribute('data-icon')} ${icon.getAttribute('name')}`)].join(' ');
  const followsNumbers = /^\d+$/.test(textOf(element.previousElementSibling ?? element));
  return inPager && !/\d/.test(text) && (followsNumbers || (/right|next/i.test(icons) && !/double|last/i.test(icons))) ? { rank: 3 } : undefined;
}

/**
 * @param {Element[]} elements Every element of the page.
 * @returns {NextControl[]}
 */
function findNextControls(elements) {
  const found = elements.filter((element) => element.childElementCount <= 4 && isClickable(element)).flatMap((element) => {
    const judged = judgeControl(element);
    // A lone "2" may be any number. That of a pager stands after a "1".
    if (judged?.numbered && !ancestorsOf(element).slice(1, 4).some((around) => /(^|\D)1\D{0,3}2/.test([...around.childNodes].map((node) => node.textContent).join(' ').replace(/\s+/g, ' ')))) return [];
    return judged ? [{ element, ...judged }] : [];
  });
  // Of a control and its wrapper, a click on the inner one reaches both.
  const isReal = (/** @type {Element} */ element) => element.matches('a, button, input');
  return found.filter(({ element }) => !found.some(({ element: other }) => other !== element &&
    ((element.contains(other) && (isReal(other) || !isReal(element))) || (other.contains(element) && isReal(other) && !isReal(element)))));
}

/**
 * @param {Element} a
 * @param {Element} b
 * @returns {number} The depth of the innermost element that holds both, and a fraction that is greater the nearer they are drawn.
 */
function closeness(a, b) {
  const around = new Set(ancestorsOf(a)), [one, other] = [a.getBoundingClientRect(), b.getBoundingClientRect()];
  const gap = Math.max(0, one.top - other.bottom, other.top - one.bottom) + Math.max(0, one.left - other.right, other.left - one.right);
  return ancestorsOf(b).filter((element) => around.has(element)).length + 1 / (2 + gap);
}

/**
 * @param {Candidate} list
 * @param {NextControl[]} controls
 * @param {Candidate[]} rivals The lists that may own a control instead.
 */
function nearestControl(list, controls, rivals) {
  const distance = (/** @type {Candidate} */ { records }, /** @type {Element} */ control) => closeness(records[records.length - 1], control);
  const isBelow = (/** @type {Element} */ element) => element.getBoundingClientRect().top >= list.records[list.records.length - 1].getBoundingClientRect().top;
  const own = controls.filter(({ element, more }) => (!more || isBelow(element)) && element.ownerDocument === list.records[0].ownerDocument &&
    !list.records.some((record) => ancestorsOf(element).includes(record)) &&
    rivals.every((rival) => distance(rival, element) <= distance(list, element)));
  return own.sort((a, b) => b.rank - a.rank || distance(list, b.element) - distance(list, a.element))[0];
}

/**
 * @param {NextControl} control
 * @returns {{kind: string, next: string, nextText?: string, numbered?: boolean}}
 */
function describePager({ element, text, more, numbered }) {
  const kind = more ? 'more' : 'click';
  const byMarks = selectorFor([element], { counts: (other) => isShown(other) && (marksOf(other) !== marksOf(element) || textOf(other) !== textOf(element)) });
  const isOwn = !numbered && !byMarks.includes(':nth');
  if (isOwn && /next|more|下一/i.test(byMarks.split(' ').slice(-3).join())) return { kind, next: byMarks };
  if (isOwn && text) return { kind, next: byMarks, nextText: text };

  // A pager's links come and go, so their places say nothing. They are told apart by their text, or counted from the end.
  const around = ancestorsOf(element), depth = around.findIndex((outer, i) => i > 0 && outer.children.length > 1), holder = around[depth];
  if (holder?.getRootNode() !== element.getRootNode()) return { kind, next: byMarks, nextText: text, numbered };
  const path = around.slice(0, depth).reverse().map((inner) => CSS.escape(inner.localName));
  if (!text && !numbered) path[0] += `:nth-last-child(${holder.children.length - [...holder.children].indexOf(around[depth - 1])})`;
  const outer = selectorFor([holder], { counts: (other) => isShown(other) && textOf(other) !== textOf(holder) });
  return { kind, next: [outer, ...path].join(' > '), nextText: text, numbered };
}

/**
 * @param {Candidate} list
 * @param {Element | undefined} control
 * @param {Element[]} elements Every element of the page.
 * @returns {string | undefined} The selector of the text that counts the list's records.
 */
function totalNear({ records }, control, elements) {
  const last = records[records.length - 1], around = ancestorsOf(last), bar = control && ancestorsOf(control).slice(0, 5).findLast((outer) => !around.includes(outer));
  // Without a pager, the count must stand in a box that holds little but the list.
  const box = around.findLast((outer) => textOf(outer).length < 1.2 * records.reduce((sum, record) => sum + textOf(record).length + 1, 0) + 200);
  const isNear = (/** @type {Element} */ element) => (control ? closeness(last, element) >= Math.floor(closeness(last, control)) : box?.contains(element));
  const counting = elements.filter((element) => {
    const text = element.childElementCount <= 4 && (element.textContent ?? '').length < 200 ? textOf(element) : '';
    // "Page 1 of 12" counts pages, and "Total: 120" may be money unless it stands in the pager.
    const namesRecords = /\d\s*(条|个|件|项|筆|笔|entries|results|rows|items|records)|\d\s*(-|–|to)\s*\d+\s+of/i.test(text);
    if (!(totalIn(text) >= records.length) || /page\s+\d+\s+of|selected|已选/i.test(text) || (/\d\s+of/.test(text) && !namesRecords)) return false;
    return bar?.contains(element) ? namesRecords || isInPager(element) : namesRecords && isNear(element) && !records.some((record) => record.contains(element));
  });
  const innermost = counting.filter((element) => !counting.some((other) => other !== element && element.contains(other)));
  return innermost.length === 1 || new Set(innermost.map((element) => totalIn(textOf(element)))).size === 1 ? selectorFor([innermost[0]]) : undefined;
}

/**
 * @param {Element[]} records
 * @returns {Element | undefined} The box that scrolls, if it keeps room for many records that it has not drawn.
 */
function virtualBox(records) {
  const box = ancestorsOf(records[0]).slice(1, 8).find((around) => /auto|scroll|hidden/.test(getComputedStyle(around).overflowY) && around.scrollHeight > around.clientHeight + 2);
  if (!box) return undefined;
  const drawn = Math.max(...records.map((record) => record.getBoundingClientRect().bottom)) - box.getBoundingClientRect().top + box.scrollTop;
  const isAlone = textOf(box).length < 1.3 * records.reduce((sum, record) => sum + textOf(record).length + 1, 0) + 100;
  return isAlone && box.scrollHeight - drawn > 2 * records[0].getBoundingClientRect().height + 100 ? box : undefined;
}
