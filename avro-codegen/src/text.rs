//! The generated code as text. Emitting and formatting are most of the work, so threads share them.

use std::num::NonZero;
use std::{panic, thread};

use avro_idl::Compilation;

use crate::emit::tree::Tree;
use crate::model::Model;
use crate::options::Options;
use crate::{Error, Result};

/// Fewer items than this are not worth a thread.
const ITEMS_PER_THREAD: usize = 32;
/// Each thread has a model of its own, which stops paying at about this many.
const MAX_THREADS: usize = 8;
/// Nested types and defaults are formatted by recursion. Any thread has the stack for this depth.
const SHALLOW: usize = 8;
/// What a level of nesting may take of the stack, in the unoptimized build of a build script.
const STACK_PER_LEVEL: usize = 256 << 10;

pub(crate) fn text(schemas: &Compilation, options: &Options<'_>) -> Result<String> {
    let model = Model::new(schemas, options);
    let (tree, count, config) = (Tree::new(&model, options), model.items.len(), options.config);
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let threads = (count / ITEMS_PER_THREAD).clamp(1, cores.min(MAX_THREADS));
    let depth = model.depth();

    let format_share = |tree: &Tree<'_>, share: usize| {
        let positions = count * share / threads..count * (share + 1) / threads;
        let texts: syn::Result<Vec<_>> = positions.map(|position| tree.format(position)).collect();
        texts.map_err(|why| Error::new(format!("the options make the code invalid: {why}")))
    };
    // Tokens can't be sent to another thread, so it makes its own options and model.
    let format_elsewhere = |share| {
        let options = Options::new(config)?;
        let texts = format_share(&Tree::new(&Model::new(schemas, &options), &options), share)?;
        Ok((texts, options.into_matched()))
    };
    thread::scope(|scope| {
        let spawn = |share| {
            let builder =
                thread::Builder::new().stack_size((depth + 2 * SHALLOW) * STACK_PER_LEVEL);
            builder.spawn_scoped(scope, move || format_elsewhere(share)).map_err(Error::new)
        };
        // The size of the caller's stack is unknown, so it takes no share of deep types.
        let takes_share = depth <= SHALLOW;
        let others = (usize::from(takes_share)..threads).map(spawn).collect::<Result<Vec<_>>>()?;
        let mut items = if takes_share { format_share(&tree, 0)? } else { Vec::new() };
        for other in others {
            let share: Result<_> = other.join().unwrap_or_else(|why| panic::resume_unwind(why));
            let (texts, matched) = share?;
            items.extend(texts);
            options.add_matched(matched);
        }
        Ok(tree.to_text(&items))
    })
}
