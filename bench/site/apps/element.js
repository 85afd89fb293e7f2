const Recipe = {
  props: ['number'],
  setup(props) {
    const recipe = Vue.ref();
    Vue.watchEffect(async () => {
      recipe.value = undefined;
      recipe.value = await (await fetch(`/data/element/${props.number}`)).json();
    });
    return { recipe };
  },
  template: `<el-skeleton v-if="!recipe" />
    <el-main v-else>
      <h1>{{ recipe.title }}</h1>
      <el-descriptions>
        <el-descriptions-item v-for="[label, value] in recipe.facts" :label="label">{{ value }}</el-descriptions-item>
      </el-descriptions>
      <p v-for="step in recipe.steps">{{ step }}</p>
      <el-timeline>
        <el-timeline-item v-for="other in recipe.others">
          <router-link :to="other.path">{{ other.title }}</router-link>
        </el-timeline-item>
      </el-timeline>
    </el-main>`,
};

const routes = [{ path: '/element/:number', component: Recipe, props: true }];
Vue.createApp({ template: '<el-container><router-view /></el-container>' })
  .use(VueRouter.createRouter({ history: VueRouter.createWebHistory(), routes }))
  .use(ElementPlus)
  .mount('#root');
