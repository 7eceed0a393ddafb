// A back office's product page, which draws itself after it has fetched its data.
const libraries = /** @type {any} */ (globalThis);

libraries.Vue.createApp({
  data: () => ({ product: null, related: [] }),
  async created() {
    const reply = await fetch(`/api/products/${location.pathname.split('/').at(-1)}`);
    Object.assign(this, await reply.json());
  },
  template: `
    <el-container>
      <el-aside width="200px">
        <el-menu default-active="Products">
          <el-menu-item v-for="name in ['Home', 'Products', 'Orders', 'Reports', 'Settings']" :index="name">{{ name }}</el-menu-item>
        </el-menu>
      </el-aside>
      <el-main>
        <el-input placeholder="Search"></el-input>
        <el-card v-if="product" id="product" :data-id="product.id">
          <h1>{{ product.title }}</h1>
          <el-descriptions border>
            <el-descriptions-item label="Colour"><span id="colour">{{ product.colour }}</span></el-descriptions-item>
            <el-descriptions-item label="Price"><span class="price">¥{{ product.price.toFixed(2) }}</span></el-descriptions-item>
            <el-descriptions-item label="Stock"><el-tag id="stock" :data-count="product.stock">{{ product.stock }}</el-tag></el-descriptions-item>
          </el-descriptions>
          <el-button type="primary">Edit</el-button>
        </el-card>
        <el-table :data="related">
          <el-table-column v-for="name in ['id', 'title', 'colour', 'price', 'stock']" :prop="name" :label="name"></el-table-column>
        </el-table>
      </el-main>
    </el-container>`,
}).use(libraries.ElementPlus).mount('#app');
