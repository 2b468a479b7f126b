//! The members of an ensemble that advance during a text.

use super::{Ensemble, Network, Recurrence};
use crate::wire::tag;

/// An ensemble's recurrent members. A sole member is decoded once. Several are decoded for each key,
/// which needs no memory and costs less than their steps.
#[derive(Clone, Copy, Debug)]
pub(in crate::heads::ensemble) enum RecurrentMembers<'a> {
    None,
    One { recurrence: Recurrence<'a>, unit_count: usize },
    Several,
}

impl<'a> RecurrentMembers<'a> {
    #[inline(never)]
    pub(in crate::heads::ensemble) fn decode(ensemble: &Ensemble<'a>) -> Self {
        let mut members = Self::None;
        visit_members(ensemble, &mut |&recurrence, unit_count| {
            members = match members {
                Self::None => Self::One { recurrence, unit_count },
                _ => Self::Several,
            };
        });
        members
    }

    /// Steps each member that contains `key` and reads its kind: tokens if `is_token`, otherwise
    /// terms. For a token, returns whether any member contains `key`.
    #[inline(never)]
    pub(in crate::heads::ensemble) fn step(
        &self,
        ensemble: &Ensemble<'a>,
        key: u32,
        is_token: bool,
        state: &mut [i32],
    ) -> bool {
        match self {
            Self::None => false,
            Self::One { recurrence, unit_count } => {
                step_member(recurrence, *unit_count, key, is_token, state)
            }
            Self::Several => {
                let mut is_known = false;
                visit_members(ensemble, &mut |recurrence, unit_count| {
                    is_known |= step_member(recurrence, unit_count, key, is_token, state);
                });
                is_known
            }
        }
    }
}

/// Steps `recurrence` as [`RecurrentMembers::step`] does.
#[inline(always)]
fn step_member(
    recurrence: &Recurrence<'_>,
    unit_count: usize,
    key: u32,
    is_token: bool,
    state: &mut [i32],
) -> bool {
    let is_read = recurrence.reads_tokens == is_token;
    let slot = if is_read || is_token { recurrence.keys.find_slot(key) } else { None };
    if let Some(slot) = slot.filter(|_| is_read) {
        recurrence.step(slot, unit_count, state);
    }
    slot.is_some()
}

/// Calls `visit` with the recurrent layer and the unit count of each recurrent member.
#[inline(never)]
fn visit_members<'a>(ensemble: &Ensemble<'a>, visit: &mut dyn FnMut(&Recurrence<'a>, usize)) {
    for vote in ensemble.votes() {
        for member in vote.members().filter(|member| member.tag == tag::NETWORK) {
            if let Some(Network { unit_count, recurrence: Some(recurrence), .. }) =
                &Network::read(member.body)
            {
                visit(recurrence, *unit_count as usize);
            }
        }
    }
}
