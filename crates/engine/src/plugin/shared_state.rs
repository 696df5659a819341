//! Values that plugins keep alive between calls, such as a running browser. They are dropped with the last assistant
//! that shares them.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::Context;

type Anything = Arc<dyn Any + Send + Sync>;

/// A map that holds one value of each type and can be shared between threads.
#[derive(Clone, Default)]
pub struct SharedState(Arc<Mutex<HashMap<TypeId, Anything>>>);

/// Runs `work` on the shared value of type `T`, creating it on first use. The value is locked until `work` returns.
pub fn with<T: Default + Send + 'static, R>(cx: &Context, work: impl FnOnce(&mut T) -> R) -> R {
    let fresh = || Arc::new(Mutex::new(T::default()));
    let mut all = cx
        .assistant
        .shared_state
        .0
        .lock()
        .unwrap_or_else(PoisonError::into_inner);
    let one = all
        .entry(TypeId::of::<T>())
        .or_insert_with(|| fresh())
        .clone()
        .downcast()
        .unwrap_or_else(|_| fresh());
    drop(all);
    work(&mut one.lock().unwrap_or_else(PoisonError::into_inner))
}
