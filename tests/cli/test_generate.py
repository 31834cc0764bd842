"""generate writes models that solve reads."""

from program import ProgramTest


class Generate(ProgramTest):
    def solved(self, *arguments):
        return self.document("solve", "-", input=self.call("generate", *arguments).stdout)

    def test_gridworld(self):
        self.assertEqual(self.solved("gridworld")["values"]["3"], "-3")
        slippery = self.solved("gridworld", "--size", 2, "--slip", "0.2", "--discount", "1/2")
        self.assertEqual(slippery["values"]["1"], "-20/19")

    def test_gambler_avoids_the_greedy_stake_of_zero(self):
        solution = self.solved("gambler", "--goal", 4, "--heads", "1/3", "--allow-zero-stake")
        self.assertEqual(solution["values"]["1"], "1/9")
        self.assertEqual(solution["greedy_actions"]["2"], ["0", "2"])
        self.assertEqual(solution["policy"]["2"], "2")

    def test_car_rental_states_the_effect_of_its_digits(self):
        options = ("car-rental", "--capacity", 2, "--most-moved", 1, "--digits", 8)
        self.assertIn("moves no value by more than", self.call("generate", *options).stderr)
        self.assertEqual(list(self.solved(*options)["values"])[-2:], ["2,1", "2,2"])

    def test_taxicab(self):
        model = self.call("generate", "taxicab").stdout
        self.assertEqual(self.values("-", "--criterion", "average", input=model)["A"], "1588/119")

    def test_inventory_takes_its_costs_and_its_demand(self):
        costs = ("--order-cost", 1, "--unit-cost", 3, "--holding-cost", "0.5", "--price", 20)
        options = ("--capacity", 1, "--demand", "0.25,3/4", "--discount", 0)
        values = self.solved("inventory", *costs, *options)["values"]
        self.assertEqual(values, {"0": "21/2", "1": "29/2"})
        self.assert_refused(["generate", "inventory", "--demand", "0.5,0.4"], "sum to 1")

    def test_workloads_take_a_size_and_a_seed(self):
        for options in (("garnet", "--states", 9), ("grid", "--size", 3)):
            values = self.solved(*options)["values"]
            self.assertEqual(len(values), 9)
            self.assertNotEqual(values, self.solved(*options, "--seed", 2)["values"])

    def test_bad_usage(self):
        self.assert_refused(["generate", "maze"], "maze", "gridworld")
        self.assert_refused(["generate", "gambler", "--size", 3], "another problem")
        self.assert_refused(["generate", "gridworld", "--size", 99999], "from 2 to 10000")
        self.assert_refused(["generate", "gambler", "--heads", "1.5"], "from 0 to 1")
