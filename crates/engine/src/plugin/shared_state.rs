//! What plugins keep running between calls, such as a browser. It ends with the last assistant that shares it.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::Context;

type Anything = Arc<dyn Any + Send + Sync>;

/// One value of each type.
#[derive(Clone, Default)]
pub struct SharedState(Arc<Mutex<HashMap<TypeId, Anything>>>);

/// Runs `work` on the one `T`, which no other thread uses meanwhile.
pub fn with<T: Default + Send + 'static, R>(cx: &Context, work: impl FnOnce(&mut T) -> R) -> R {
    let fresh = || Arc::new(Mutex::new(T::default()));
    let mut all = cx.assistant.kept.0.lock().unwrap_or_else(PoisonError::into_inner);
    let one = all
        .entry(TypeId::of::<T>())
        .or_insert_with(|| fresh())
        .clone()
        .downcast()
        .unwrap_or_else(|_| fresh());
    drop(all);
    work(&mut one.lock().unwrap_or_else(PoisonError::into_inner))
}
