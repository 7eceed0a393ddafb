// Each body runs unchanged under Playwright and under Feedwright, so it may use nothing but its arguments.
// The cases marked `leaves` go to another page, and so need driver mode.
export const cases = [
  { name: 'pages through a table behind a spinner', at: 'element', async body({ page, expect }) {
    const seen = [], next = page.getByRole('button', { name: 'Go to next page' });
    await expect(page.locator('.el-table__row')).toHaveCount(5);
    for (;;) {
      await page.locator('.el-loading-mask').waitFor({ state: 'hidden' });
      seen.push(await page.locator('.el-table__row td:nth-child(2)').allInnerTexts());
      if (!await next.isEnabled()) return seen;
      const loaded = page.waitForResponse('**/orders?*');
      await next.click();
      seen.push((await (await loaded).json()).rows.length);
    }
  } },
  { name: 'searches, selects and sorts', at: 'element', async body({ page, expect }) {
    await expect(page.getByRole('row')).toHaveCount(6);
    await page.getByPlaceholder('搜索订单').pressSequentially('A1');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('row')).toHaveCount(5);
    await page.getByRole('row', { name: 'A11' }).locator('.el-checkbox').click();
    await page.locator('.sort-caret.descending').click();
    return [await page.getByTestId('chosen').textContent(), await page.getByRole('row').allInnerTexts(), await page.getByRole('columnheader').count(), await page.getByRole('checkbox', { checked: true, includeHidden: true }).count()];
  } },
  { name: 'edits and deletes through dialogs', at: 'element', async body({ page, expect }) {
    const row = (id) => page.getByRole('row').filter({ has: page.getByText(id, { exact: true }) });
    await row('A2').getByRole('button', { name: '编辑' }).click();
    await page.getByRole('dialog', { name: '编辑订单' }).getByLabel('金额').fill('7');
    await page.getByRole('button', { name: '保存' }).click();
    await row('A1').getByText('删除').click();
    await page.getByRole('button', { name: 'OK' }).click();
    await expect(page.getByRole('alert')).toHaveText('已删除');
    await page.getByRole('button', { name: '更多' }).hover();
    await page.getByRole('menuitem', { name: '归档' }).click();
    await expect(page.getByText('已归档')).toBeVisible();
    const outcome = (call) => call.then(() => 'done', (error) => (/strict mode/.test(error.message) ? 'strict' : error.name));
    return [await page.getByRole('cell').allTextContents(), await outcome(row('A5').getByText('删除').click({ timeout: 300 })), await outcome(page.getByText('编辑', { exact: true }).click())];
  } },
  { name: 'fills a form of drawn controls', at: 'element', async body({ page, expect }) {
    await page.getByRole('tab', { name: '商品' }).click();
    await page.getByLabel('标题').fill('台灯 😀');
    await page.getByRole('combobox', { name: '城市' }).fill('义');
    await page.getByRole('option', { name: '义乌' }).click();
    await page.locator('.el-cascader').click();
    await page.getByText('家居').click();
    await page.getByText('灯具', { exact: true }).click();
    await page.getByRole('button', { name: 'increase number' }).click();
    await page.getByLabel('日期').fill('2026-02-03');
    await page.getByLabel('日期').press('Enter');
    await page.getByLabel('标题').click();
    await page.locator('.el-switch').click();
    await page.getByText('礼品包装').check();
    await page.getByText('海运').check();
    await page.locator('.el-slider__button').dragTo(page.locator('.el-slider__runway'), { force: true });
    await page.locator('input[type=file]').setInputFiles({ name: '主图.txt', mimeType: 'text/plain', buffer: (globalThis.Buffer ?? Uint8Array).from([65, 66]) });
    await expect(page.getByTestId('form')).toContainText('主图.txt');
    return JSON.parse(await page.getByTestId('form').innerText());
  } },
  { name: 'submits a form whose real controls are hidden', at: 'layui', async body({ page, expect }) {
    await page.getByRole('button', { name: '提交' }).click();
    await expect(page.locator('.layui-layer-msg')).toBeVisible();
    await page.getByPlaceholder('标题').fill('台灯');
    await page.getByPlaceholder('选择城市').click();
    await page.locator('dd', { hasText: '义乌' }).click();
    await page.locator('.layui-form-checkbox').click();
    await page.locator('text=空运').click();
    await page.getByPlaceholder('日期').click();
    await page.locator('td[lay-ymd="2026-3-18"]').click();
    await page.locator('xpath=//button[@lay-submit]').click();
    return [await page.locator('output').textContent(), await page.locator('select[name=city]').isVisible(), await page.locator('[name=gift]').isChecked()];
  } },
  { name: 'uploads by a file chooser, and turns a page', at: 'layui', async body({ page, expect }) {
    const asked = page.waitForEvent('filechooser');
    await page.getByRole('button', { name: '上传' }).click();
    await (await asked).setFiles({ name: 'a.csv', mimeType: 'text/csv', buffer: (globalThis.Buffer ?? Uint8Array).from([97, 44, 98]) });
    await expect(page.locator('output')).toHaveText(/a\.csv/);
    await page.locator('.layui-laypage a:has-text("3")').click();
    await expect(page.locator('td[data-field=id]')).toHaveText(['A11', 'A12']);
    return [await page.locator('output').innerText(), await page.getByRole('columnheader').allInnerTexts(), await page.locator('td').evaluateAll((cells, key) => cells.map((cell) => cell.dataset[key]), 'field')];
  } },
  { name: "works in another site's frame inside a layer", at: 'layui', async body({ page, expect }) {
    await page.getByText('打开商品').click();
    const frame = page.frameLocator('.layui-layer iframe');
    await frame.getByLabel('Title').fill('Lamp');
    await frame.getByRole('combobox', { name: 'Size' }).click();
    await frame.getByRole('option', { name: 'Large' }).click();
    await frame.getByRole('button', { name: 'Save' }).click();
    await expect(frame.locator('output')).not.toHaveText('');
    const saved = await frame.locator('output').textContent();
    await page.locator('.layui-layer-close').click();
    await expect(page.locator('.layui-layer iframe')).toHaveCount(0);
    return saved;
  } },
  { name: 'fills web components', at: 'shoelace', async body({ page, expect }) {
    await page.getByRole('button', { name: 'Clear entry' }).click();
    await expect(page.getByLabel('Title')).toHaveValue('');
    await page.keyboard.type('Lamp');
    await page.getByLabel('Note').fill('two\nlines');
    await page.locator('sl-select').click();
    await page.getByText('Small').click();
    await page.getByText('Gift wrap').click();
    await page.locator('sl-switch').click();
    await page.getByRole('radio', { name: 'Sea' }).check();
    await page.getByLabel('Title').press('Enter');
    await expect(page.locator('output')).toContainText('title');
    await expect(page.getByRole('button', { name: 'Publish' })).toBeDisabled();
    await expect(page.getByText('Created on Monday')).toHaveCount(1);
    return [await page.locator('output').textContent(), await page.getByRole('switch').isChecked(), await page.getByRole('checkbox').isChecked(), await page.getByRole('button').count()];
  } },
  { name: 'answers a dialog behind a dialog', at: 'shoelace', async body({ page, expect }) {
    const heard = [];
    page.once('dialog', (dialog) => { heard.push(dialog.message()); return dialog.accept(); });
    await page.getByRole('button', { name: 'Delete' }).hover();
    await expect(page.getByRole('tooltip')).toBeVisible();
    await page.getByRole('button', { name: 'Delete' }).click();
    await page.getByRole('button', { name: 'Yes' }).click();
    await expect(page).toHaveTitle('Deleted');
    await expect(page.getByRole('dialog')).toBeHidden();
    return heard;
  } },
  { name: 'downloads, and reads a pop-up', at: 'shoelace', async body({ page, expect }) {
    const saved = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Export' }).click();
    const name = (await saved).suggestedFilename(), opened = page.waitForEvent('popup');
    await page.getByRole('link', { name: 'Orders' }).click();
    const popup = await opened;
    await expect(popup.getByRole('row')).toHaveCount(6);
    const title = await popup.title();
    await popup.close();
    return [name, title];
  } },
  { name: 'agrees on the corners of plain HTML', at: 'plain', async body({ page }) {
    for (const key of ['Shift+KeyA', 'Shift', 'Control+A']) await page.getByRole('search').getByLabel('Word').press(key);
    await page.locator('[type=color]').fill('#AABBCC');
    await page.locator('[contenteditable] p').fill('two\nlines');
    const methods = { twice(number) { return number * 2; } };
    return [
      await page.evaluate('keys'), await page.getByRole('columnheader').allInnerTexts(), await page.getByRole('rowheader').allInnerTexts(),
      await page.getByRole('button', { disabled: true }).count(), await page.locator('select').selectOption(['b', 'a']),
      await page.locator('[contenteditable]').innerText(), await page.frameLocator('iframe').locator('h1').innerText(), await page.evaluate(methods.twice, 2),
    ];
  } },
  { name: 'goes from page to page', at: 'shoelace', leaves: true, async body({ page, expect }) {
    await page.getByRole('link', { name: 'Warehouse' }).click();
    await expect(page).toHaveURL(/layui/);
    const seen = [await page.locator('td[data-field=id]').last().innerText()];
    await page.goBack();
    seen.push(await page.title(), (await page.reload()).status());
    const response = await page.goto(new URL('/element.html', page.url()).href);
    return [...seen, response.ok(), await page.getByRole('tab').allTextContents()];
  } },
];
