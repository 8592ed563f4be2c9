//! Keeps deltas in order, also when a guest takes over as the host.

use std::collections::VecDeque;

use super::text::refuse;
use crate::foundation::Result;

/// So many deltas are remembered, to tell a repeated one from another with the same number.
const REMEMBERED: usize = 1024;

/// The numbers of the last deltas that were received and sent.
///
/// A level cannot tell whether its own deltas go anywhere: it may be the new host, or a guest with
/// changes of its own. So it sends on from the higher number, and accepts what follows either.
#[derive(Clone, Debug, Default)]
pub(crate) struct DeltaNumbers {
    received: u32,
    sent: u32,
    was_guest: bool,
    /// The number and the checksum of the deltas that were received last.
    recent: VecDeque<(u32, u32)>,
}

impl DeltaNumbers {
    /// For a level from a save, which may go on as a host or as a guest.
    pub(crate) fn from_save(included: u32, sent_since: u32) -> Self {
        Self {
            received: included,
            sent: included.saturating_add(sent_since),
            was_guest: sent_since > 0,
            recent: VecDeque::new(),
        }
    }

    /// The number of the last delta whose changes the level has, and for a former guest how many
    /// it has sent since.
    pub(crate) fn for_save(&self) -> (u32, u32) {
        if self.was_guest {
            (self.received, self.sent.saturating_sub(self.received))
        } else {
            (self.sent, 0)
        }
    }

    pub(super) fn send(&mut self) -> u32 {
        self.sent = self.sent.max(self.received).wrapping_add(1);
        self.sent
    }

    /// Whether the delta has yet to be applied. One that is out of turn is refused.
    pub(super) fn is_new(&self, number: u32, checksum: u32) -> Result<bool> {
        let next = self.received.max(self.sent).wrapping_add(1);
        if number > next {
            let missing = self.received.wrapping_add(1);
            return refuse(format!(
                "it is number {number}, but {missing} has not arrived. Load the host's save_state()"
            ));
        }
        if number > self.received {
            return Ok(true);
        }
        let is_another = |&(known, sum): &(u32, u32)| known == number && sum != checksum;
        if self.recent.iter().any(is_another) {
            return refuse(format!(
                "it is number {number}, but another delta had that number. Load the host's \
                 save_state()"
            ));
        }
        Ok(false)
    }

    pub(super) fn receive(&mut self, number: u32, checksum: u32) {
        self.received = number;
        self.was_guest = true;
        if self.recent.len() == REMEMBERED {
            self.recent.pop_front();
        }
        self.recent.push_back((number, checksum));
    }
}
