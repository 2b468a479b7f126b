//! Complete predictions from the device: reasons, probabilities, rankings and label sets.

use lexmote_core::{Probability, Unknown};
use lexmote_device::protocol::{EncodedPrediction, ReplyKind, Request, Response};

use super::Client;
use crate::{Error, Result};

/// One task of the device's active model.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DeviceTask {
    /// Whether a text may have any number of the labels.
    pub is_multi_label: bool,
    /// The labels, in class order.
    pub labels: Vec<String>,
}

/// The device's prediction for one text and one task. A class is an index into
/// [`DeviceTask::labels`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DevicePrediction {
    /// The reason for abstaining, or `None` if the task has an answer.
    pub unknown: Option<Unknown>,
    /// Every class's probability, in class order.
    pub probabilities: Vec<Probability>,
    /// The most probable classes, in descending order of probability.
    pub ranked_classes: Vec<usize>,
    /// The labels of a multi-label task that reach their thresholds, or any other task's answer.
    pub selected_classes: Vec<usize>,
}

impl From<EncodedPrediction<'_>> for DevicePrediction {
    fn from(encoded: EncodedPrediction<'_>) -> Self {
        let selected = encoded.classes().enumerate().filter(|(_, (_, is_selected))| *is_selected);
        Self {
            unknown: encoded.unknown,
            probabilities: encoded.classes().map(|(probability, _)| probability).collect(),
            ranked_classes: encoded.ranked_classes.iter().map(|&class| class.into()).collect(),
            selected_classes: selected.map(|(class, _)| class).collect(),
        }
    }
}

impl Client {
    /// Reads the tasks of the device's active model, with one request per label.
    ///
    /// # Errors
    ///
    /// [`Error::Refused`] if the device has no model, or with
    /// [`InvalidRequest`](lexmote_device::Refusal::InvalidRequest) if its firmware supports only
    /// [`Self::verdict`]; or any error of [`Self::send_request`].
    pub fn list_tasks(&mut self) -> Result<Vec<DeviceTask>> {
        let mut tasks = Vec::new();
        for task_index in 0..u8::MAX {
            let task = self.read_task(task_index)?;
            if task.labels.is_empty() {
                break;
            }
            tasks.push(task);
        }
        Ok(tasks)
    }

    /// Reads the task at `task_index`, which has no labels if it does not exist.
    fn read_task(&mut self, task_index: u8) -> Result<DeviceTask> {
        let mut task = DeviceTask::default();
        for class in 0..u8::MAX {
            let Response::Label(label) =
                self.send_request(&Request::Label { task_index, class })?
            else {
                return Err(Error::Protocol);
            };
            let Some(label) = label else { break };
            task.is_multi_label = label.is_multi_label;
            task.labels.push(label.text.into());
        }
        Ok(task)
    }

    /// Classifies `text`, of any length, on the device without logging it. Returns each task's
    /// prediction, with up to `top_count` ranked classes.
    ///
    /// # Errors
    ///
    /// Those of [`Self::list_tasks`].
    pub fn predict(&mut self, text: &[u8], top_count: u8) -> Result<Vec<DevicePrediction>> {
        let Response::Predictions(mut bytes) =
            self.send_text(text, ReplyKind::Predictions { top_count })?
        else {
            return Err(Error::Protocol);
        };
        let mut predictions = Vec::new();
        while !bytes.is_empty() {
            let (prediction, rest) =
                EncodedPrediction::decode_first(bytes, top_count).ok_or(Error::Protocol)?;
            predictions.push(prediction.into());
            bytes = rest;
        }
        Ok(predictions)
    }
}
