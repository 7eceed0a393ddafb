/* exported openInFrame */
/* global view */

// The pager loads a new document, which would end this script. So the page is opened again, in a frame.
async function openInFrame() {
  const frame = Object.assign(document.createElement('iframe'), { src: location.href, sandbox: 'allow-scripts allow-same-origin allow-forms' });
  frame.style.cssText = 'position: fixed; inset: 0; width: 100%; height: 100%; opacity: 0; pointer-events: none';
  await new Promise((done) => {
    frame.onload = done;
    document.body.append(frame);
  });
  view.page = () => {
    if (!frame.contentDocument) throw new Error('The site does not let its page be shown in a frame, which this script needs for paging.');
    return frame.contentDocument;
  };
}
