// The Jobs view: the list of postings, one application, the applicant's profile, or the letter templates.

import { viewFolders } from "../../uploads.js";
import { backLink } from "../../widgets/layout.js";
import { applicationView } from "./application.js";
import { listView } from "./list.js";
import { profileView } from "./profile.js";
import { templatesView } from "./templates.js";

/**
 * @param {Options} options
 * @param {string} [item]
 */
export function jobsView(options, item) {
  viewFolders.folder = item === "profile" ? "inbox/profile" : "inbox/jobs";
  if (!item) return listView(options);
  if (item === "profile") return [backLink("jobs", "Jobs"), profileView()];
  return [backLink("jobs", "Jobs"), item === "templates" ? templatesView() : applicationView(item, options)];
}
