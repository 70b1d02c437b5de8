export const runsView = () => [];
