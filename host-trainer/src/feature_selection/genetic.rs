//! A genetic algorithm that searches for the best feature subset of a given size.

use rustc_hash::FxHashMap;

use super::surrogate::RidgeSurrogate;

const POPULATION_SIZE: usize = 50;
const GENERATION_COUNT: usize = 100;
/// The probability that each gene of a child mutates.
const MUTATION_RATE: f32 = 0.01;
/// The hill-climbing steps that a memetic search tries on the elite of each generation.
const LOCAL_SEARCH_STEPS: usize = 10;

/// A feature subset, as indices into [`GeneticSearch::candidates`].
type Genome = Vec<u16>;

#[derive(Clone)]
struct Individual {
    fitness: f32,
    /// Sorted in ascending order.
    genome: Genome,
}

pub(super) struct GeneticSearch<'a> {
    surrogate: &'a RidgeSurrogate,
    /// The feature indices, in `surrogate`, that a subset may contain.
    candidates: &'a [usize],
    rng: fastrand::Rng,
    /// Most evaluations are repeats, because the population converges quickly.
    fitness_cache: FxHashMap<Genome, f32>,
}

impl<'a> GeneticSearch<'a> {
    /// Returns the fittest `subset_size` of `candidates` that the search finds, in their original
    /// order. The initial population includes the first `subset_size` candidates. `is_memetic`
    /// enables local search.
    pub(super) fn find_subset(
        surrogate: &'a RidgeSurrogate,
        candidates: &'a [usize],
        subset_size: usize,
        is_memetic: bool,
        seed: u64,
    ) -> Vec<usize> {
        if candidates.len() <= subset_size {
            return candidates.into();
        }
        let mut search = Self {
            surrogate,
            candidates,
            rng: fastrand::Rng::with_seed(seed),
            fitness_cache: FxHashMap::default(),
        };
        let mut genes: Genome = (0..candidates.len() as u16).collect();
        let mut population = Vec::new();
        for _ in 0..POPULATION_SIZE {
            population.push(search.evaluate_genome(genes[..subset_size].into()));
            search.rng.shuffle(&mut genes);
        }
        for _ in 0..GENERATION_COUNT {
            let mut elite = find_fittest(&population);
            for _ in 0..if is_memetic { LOCAL_SEARCH_STEPS } else { 0 } {
                let mut neighbor = elite.genome.clone();
                let gene_index = search.rng.usize(..subset_size);
                search.mutate_gene(&mut neighbor, gene_index);
                elite = find_fittest(&[elite, search.evaluate_genome(neighbor)]);
            }
            let children = (1..POPULATION_SIZE).map(|_| search.breed_child(&population));
            population = children.chain([elite]).collect();
        }
        find_fittest(&population).genome.iter().map(|&gene| candidates[usize::from(gene)]).collect()
    }

    fn evaluate_genome(&mut self, mut genome: Genome) -> Individual {
        genome.sort_unstable();
        let fitness = self.fitness_cache.get(&genome).copied().unwrap_or_else(|| {
            let subset: Vec<_> =
                genome.iter().map(|&gene| self.candidates[usize::from(gene)]).collect();
            let fitness = self.surrogate.compute_fitness(&subset);
            self.fitness_cache.insert(genome.clone(), fitness);
            fitness
        });
        Individual { fitness, genome }
    }

    /// Picks two parents from `population` by binary tournament. The child inherits their common
    /// genes and a random half of the others, and then mutates.
    fn breed_child(&mut self, population: &[Individual]) -> Individual {
        let [first_parent, second_parent] = [(); 2].map(|()| {
            let [left, right] = [(); 2].map(|()| &population[self.rng.usize(..population.len())]);
            if right.fitness > left.fitness { &right.genome } else { &left.genome }
        });
        let mut child = first_parent.clone();
        if first_parent != second_parent {
            let mut differing_genes: Genome;
            (child, differing_genes) =
                first_parent.iter().partition(|gene| second_parent.binary_search(gene).is_ok());
            differing_genes.extend(
                second_parent.iter().filter(|gene| first_parent.binary_search(gene).is_err()),
            );
            self.rng.shuffle(&mut differing_genes);
            child.extend(&differing_genes[..first_parent.len() - child.len()]);
        }
        for gene_index in 0..child.len() {
            if self.rng.f32() < MUTATION_RATE {
                self.mutate_gene(&mut child, gene_index);
            }
        }
        self.evaluate_genome(child)
    }

    /// Replaces the gene at `index` with a random one that is not in `genome`.
    fn mutate_gene(&mut self, genome: &mut Genome, index: usize) {
        let mut random_genes =
            std::iter::repeat_with(|| self.rng.u16(..self.candidates.len() as u16));
        genome[index] = random_genes.find(|gene| !genome.contains(gene)).unwrap_or(genome[index]);
    }
}

fn find_fittest(population: &[Individual]) -> Individual {
    population[crate::linalg::argmax(population.iter().map(|individual| individual.fitness))]
        .clone()
}
